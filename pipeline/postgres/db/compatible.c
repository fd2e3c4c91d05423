#include "postgres/db/compatible.h"

#include "core/base/text.h"
#include "postgres/db/needs.h"
#include "postgres/sql/names.h"

static GPtrArray *load(const Settings *settings, const GPtrArray *names, gboolean all, GError **error)
{
    g_autoptr(Db) db = db_open(settings, error);
    GPtrArray *relations = db ? relations_load(db, names, all) : NULL;
    if (db && !relations)
        db_fail(db, error);
    return relations;
}

static json_t *relation_to_json(const Relation *relation)
{
    return json_pack("{ss ss so*}", "name", relation->label, "kind", relation_kind_name(relation), "rows",
                     relation->rows < 0 ? NULL : json_integer(relation->rows));
}

static void append_unmet(GString *missing, GString *others, const Need *need, const Relation *relation)
{
    g_autofree char *name = sql_name(need->name);
    NeedState state = need_state(need, relation);
    if (state == NEED_MISSING)
        g_string_append_printf(missing, "%s%s", missing->len ? ", " : "lacks ", name);
    else if (state == NEED_OTHER_TYPE)
        g_string_append_printf(others, "; %s is %s, not %s", name,
                               relation_column(relation, need->name)->type, need->column->type);
    else if (state == NEED_UNREADABLE)
        g_string_append_printf(others, "; %s may not be read", name);
}

/* Why `relation` cannot stand in for the table of these needs, or NULL when it can. */
static char *why_incompatible(const GPtrArray *needs, const Relation *relation)
{
    gboolean readable = FALSE, shares = needs->len == 0;
    for (guint i = 0; i < relation->columns->len; i++)
        readable |= ((const Column *)relation->columns->pdata[i])->readable;
    if (!readable)
        return g_strdup("the database role may not read it");
    g_autoptr(GString) missing = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = needs->pdata[i];
        shares |= need_state(need, relation) == NEED_MET;
        if (!need->optional)
            append_unmet(missing, others, need, relation);
    }
    if (missing->len || others->len)
        return g_strconcat(missing->str, others->str + (missing->len ? 0 : strlen("; ")), NULL);
    return shares ? NULL : g_strdup("has none of the columns");
}

static json_t *describe_choices(const Mention *mention, const GPtrArray *needs, const GPtrArray *relations)
{
    json_t *columns = json_array(), *compatible = json_array(), *incompatible = json_array();
    for (guint i = 0; i < needs->len; i++) {
        const Column *column = ((const Need *)needs->pdata[i])->column;
        json_array_append_new(columns, json_pack("{ss ss}", "name", column->name, "type", column->type));
    }
    for (guint i = 0; i < relations->len; i++) {
        json_t *choice = relation_to_json(relations->pdata[i]);
        g_autofree char *reason =
            mention->own || mention->mapped
                ? why_incompatible(needs, relations->pdata[i])
                : g_strdup_printf("%s is gone, and its columns are unknown", mention->table->written);
        json_put_text(choice, "reason", reason);
        json_array_append_new(reason ? incompatible : compatible, choice);
    }
    return json_pack("{ss ss so so so}", "table", mention->table->written, "default",
                     mention->mapped ? mention->mapped->label : mention->table->written, "columns", columns,
                     "compatible", compatible, "incompatible", incompatible);
}

static gboolean is_same_table(const Mention *one, const Mention *other)
{
    return one->own ? one->own == other->own : g_str_equal(one->table->written, other->table->written);
}

static gboolean is_first_mention(const Binding *binding, guint index)
{
    for (guint i = 0; i < index; i++)
        if (is_same_table(binding_mention(binding, i), binding_mention(binding, index)))
            return FALSE;
    return TRUE;
}

json_t *compatible_tables(const Settings *settings, const Recipe *recipe, const json_t *tables,
                          GError **error)
{
    g_autoptr(Binding) binding = binding_new(recipe);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    binding_add_names(binding, tables, names);
    g_autoptr(GPtrArray) relations = load(settings, names, TRUE, error);
    if (!relations)
        return NULL;
    binding_resolve(binding, relations, tables);
    g_autoptr(GArray) all_needs = needs_of(binding, OWN_TABLES);
    json_t *described = json_array();
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        if (!is_first_mention(binding, i))
            continue;
        g_autoptr(GPtrArray) needs = g_ptr_array_new();
        for (guint j = 0; j < all_needs->len; j++) {
            Need *need = &g_array_index(all_needs, Need, j);
            if (need->mention && is_same_table(need->mention, mention))
                g_ptr_array_add(needs, need);
        }
        json_array_append_new(described, describe_choices(mention, needs, relations));
    }
    return described;
}

json_t *describe_table(const Settings *settings, const char *table, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    relations_add_names(names, table);
    g_autoptr(GPtrArray) relations = load(settings, names, FALSE, error);
    if (!relations)
        return NULL;
    const Relation *relation = relations_find_named(relations, table);
    if (!relation) {
        g_autofree char *shown = text_one_line(table, MAX_TABLE_NAME_SHOWN);
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no table %s", shown);
        return NULL;
    }
    json_t *described = relation_to_json(relation), *columns = json_array();
    for (guint i = 0; i < relation->columns->len; i++) {
        const Column *column = relation->columns->pdata[i];
        json_array_append_new(columns, json_pack("{ss ss sb}", "name", column->name, "type", column->type,
                                                 "nullable", column->nullable));
    }
    json_object_set_new(described, "columns", columns);
    return described;
}
