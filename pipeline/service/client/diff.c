#include "service/client/diff.h"

#include "core/request/recipe.h"
#include "core/request/tables.h"
#include "core/spool/store.h"
#include "service/client/hunks.h"

static void add_change(json_t *changes, const char *part, const char *filename, const char *before,
                       const char *after)
{
    g_autofree char *hunks = hunks_between(before ? before : "", after ? after : "");
    if (*hunks)
        json_array_append_new(changes,
                              json_pack("{ss ss* ss}", "part", part, "filename", filename, "diff", hunks));
}

/* NULL when the recipe has no such input. */
static const char *sql_of(const Recipe *recipe, const char *filename)
{
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        if (g_str_equal(input->filename, filename))
            return input->sql;
    }
    return NULL;
}

static void add_queries(json_t *changes, const Recipe *old, const Recipe *new)
{
    for (guint i = 0; i < old->inputs->len; i++) {
        const RecipeInput *input = old->inputs->pdata[i];
        add_change(changes, "sql", input->filename, input->sql, sql_of(new, input->filename));
    }
    for (guint i = 0; i < new->inputs->len; i++) {
        const RecipeInput *input = new->inputs->pdata[i];
        if (!sql_of(old, input->filename))
            add_change(changes, "sql", input->filename, NULL, input->sql);
    }
}

static char *list_outputs(const Recipe *recipe)
{
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < recipe->outputs->len; i++)
        g_string_append_printf(lines, "%s\n", (char *)recipe->outputs->pdata[i]);
    return g_string_free(lines, FALSE);
}

/* An assumption's guard is the part of it that decides whether a run is published. */
static char *list_guards(const Recipe *recipe)
{
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(recipe->assumptions); i++)
        g_string_append_printf(lines, "%s\n",
                               json_text_or(json_array_get(recipe->assumptions, i), "guard", ""));
    return g_string_free(lines, FALSE);
}

static char *spell_key(const json_t *stored, const char *key)
{
    const json_t *value = json_object_get(stored, key);
    return !value || json_is_string(value) ? g_strdup(json_text_or(stored, key, "")) : json_pretty(value);
}

static json_t *list_changes(const json_t *before, const json_t *after)
{
    g_autoptr(Recipe) old = recipe_from_json(before);
    g_autoptr(Recipe) new = recipe_from_json(after);
    g_autofree char *old_tables = tables_describe(json_object_get(before, "tables"));
    g_autofree char *new_tables = tables_describe(json_object_get(after, "tables"));
    g_autofree char *old_outputs = list_outputs(old), *new_outputs = list_outputs(new);
    g_autofree char *old_guards = list_guards(old), *new_guards = list_guards(new);
    json_t *changes = json_array();
    add_change(changes, "title", NULL, old->title, new->title);
    add_change(changes, "description", NULL, old->description, new->description);
    add_change(changes, "question", NULL, old->question, new->question);
    add_change(changes, "tables", NULL, old_tables, new_tables);
    for (const char *const *key = (const char *[]){"name", "tags", "schedule", "thresholds", "timezone",
                                                   "parameters", "checks", "allow_empty", NULL};
         *key; key++) {
        g_autofree char *was = spell_key(before, *key), *is = spell_key(after, *key);
        add_change(changes, *key, NULL, was, is);
    }
    add_change(changes, "assumptions", NULL, old_guards, new_guards);
    add_queries(changes, old, new);
    add_change(changes, "script", NULL, old->script, new->script);
    add_change(changes, "outputs", NULL, old_outputs, new_outputs);
    return changes;
}

json_t *diff_versions(const Spool *spool, const char *id, int from, int to, GError **error)
{
    json_auto_t *after = store_read_version(spool, id, to, error);
    if (!after)
        return NULL;
    to = (int)json_count(after, "version");
    from = from ? from : to - 1;
    json_auto_t *before = from ? store_read_version(spool, id, from, error) : json_object();
    if (!before)
        return NULL;
    return json_pack("{ss si si so}", "analysis", id, "from", from, "to", to, "changes",
                     list_changes(before, after));
}
