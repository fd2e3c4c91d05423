#include "stages/fit/tables.h"

#include "core/base/text.h"
#include "postgres/db/needs.h"
#include "postgres/sql/names.h"

static const char *nearest(const char *name, const GPtrArray *names)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_copy((GPtrArray *)names, NULL, NULL);
    g_ptr_array_add(choices, NULL);
    return names->len ? text_nearest(name, (const char *const *)choices->pdata) : NULL;
}

static void suggest_table(Fit *fit, json_t *reason, const char *name)
{
    g_autoptr(GPtrArray) all = relations_load(fit->db, NULL, TRUE);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; all && i < all->len; i++) {
        const Relation *relation = all->pdata[i];
        if (g_ascii_strcasecmp(relation->name, name) == 0) {
            job_hint(reason, "did you mean %s?", relation->label);
            return;
        }
        if (relation->readable)
            g_ptr_array_add(labels, relation->label);
    }
    if (labels->len)
        job_hint(reason, "the nearest name is %s.", nearest(name, labels));
}

static void check_own_tables(Fit *fit)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < fit->recipe->mentions->len; i++) {
        const Mention *mention = binding_mention(fit->recipe, i);
        /* A run, or a trial on a dataset, reads only what the map puts in a table's place. */
        if (mention->own || (mention->key && (fit->task->kind == REQUEST_RUN || fit->dataset)) ||
            !g_hash_table_add(reported, (char *)mention->table->written))
            continue;
        const char *filename = binding_filename(fit->recipe, mention->input);
        const SqlToken *place = sql_token(fit->recipe->queries->pdata[mention->input], mention->table->first);
        json_t *reason = job_reject(fit->job, CODE_UNKNOWN_TABLE,
                                    "the query for %s, line %d, column %d: there is no table %s%s%s",
                                    filename, place->line, place->column, mention->table->written,
                                    fit->dataset ? " in the dataset " : "", fit->dataset ? fit->dataset : "");
        suggest_table(fit, job_locate(reason, filename, place->line, place->column), mention->table->name);
    }
}

static gboolean uses_key(const Binding *binding, const char *key)
{
    for (guint i = 0; binding && i < binding->mentions->len; i++)
        if (binding_mention(binding, i)->key == key)
            return TRUE;
    return FALSE;
}

static gboolean uses_map(const Binding *binding)
{
    for (guint i = 0; i < binding->mentions->len; i++)
        if (binding_mention(binding, i)->key)
            return TRUE;
    return FALSE;
}

static void report_unused_key(Fit *fit, const char *key, const char *value)
{
    g_autofree char *from = text_one_line(key, MAX_TABLE_NAME_SHOWN),
                    *to = text_one_line(value, MAX_TABLE_NAME_SHOWN);
    g_autoptr(Data) own = data_new(fit, OWN_TABLES);
    json_t *reason = job_reject(fit->job, CODE_TABLE_NOT_READ,
                                "%s cannot take the place of %s, which no query reads: they read %s", to,
                                from, own->description);
    job_hint(reason,
             "the SQL names the original table, and the table map leads from that name to the other.");
}

static void check_map(Fit *fit)
{
    const char *key;
    json_t *entry;
    json_object_foreach ((json_t *)fit->tables, key, entry) {
        const char *value = json_string_value(entry);
        /* A rewrite may do without one of several tables. */
        if (!uses_key(fit->recipe, key) &&
            !(fit->task->keeps_results && uses_key(fit->current, key) && uses_map(fit->recipe)))
            report_unused_key(fit, key, value);
        if (relations_find_named(fit->relations, value))
            continue;
        g_autofree char *from = text_one_line(key, MAX_TABLE_NAME_SHOWN),
                        *to = text_one_line(value, MAX_TABLE_NAME_SHOWN);
        suggest_table(fit,
                      job_reject(fit->job, CODE_UNKNOWN_TABLE, "there is no table %s to take the place of %s",
                                 to, from),
                      to);
    }
}

static json_t *locate(Fit *fit, json_t *note, const Need *need)
{
    json_put_text(note, "name", need->name);
    return job_locate(note, binding_filename(fit->recipe, need->input), need->line, need->character);
}

static void check_need(Fit *fit, const Need *need)
{
    const Relation *own = need->mention->own, *other = need->mention->mapped;
    const char *filename = binding_filename(fit->recipe, need->input);
    json_t *(*note)(Job *, Code, const char *, ...) = need->optional ? job_warn : job_reject;
    g_autofree char *name = sql_name(need->name);
    NeedState state = need_state(need, other);
    if (state == NEED_MISSING)
        locate(fit,
               note(fit->job, CODE_MISSING_COLUMN,
                    "%s has no column %s (%s), which the query for %s reads from %s", other->label, name,
                    need->column->type, filename, own->label),
               need);
    else if (state == NEED_OTHER_TYPE)
        locate(fit,
               note(fit->job, CODE_INCOMPATIBLE_COLUMN,
                    "the column %s is %s in %s but %s in %s, and the query for %s reads it", name,
                    relation_column(other, need->name)->type, other->label, need->column->type, own->label,
                    filename),
               need);
}

static void check_columns(Fit *fit)
{
    g_autoptr(GArray) needs = needs_of(fit->recipe, OWN_TABLES);
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        if (need->mention && need->mention->key && need->mention->own && need->mention->mapped)
            check_need(fit, need);
    }
    if (job_failed(fit->job) && fit->task->kind == REQUEST_RUN)
        job_hint(json_array_get(fit->job->reasons, json_array_size(fit->job->reasons) - 1),
                 "`assay tables %s` lists the tables that it can run on.", fit->task->analysis);
}

void check_tables(Fit *fit)
{
    if (json_object_size(fit->tables) > 0)
        check_columns(fit);
    check_own_tables(fit);
    check_map(fit);
}

static void report_missing_column(Fit *fit, const Need *need, const Data *data)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < fit->recipe->mentions->len; i++) {
        const Mention *mention = binding_mention(fit->recipe, i);
        if (mention->input == need->input)
            g_ptr_array_extend(names, mention_relation(mention, data->side)->column_names, NULL, NULL);
    }
    g_autofree char *name = sql_name(need->name);
    g_autofree char *place =
        need->line ? g_strdup_printf(", line %d, column %d", need->line, need->character) : g_strdup("");
    json_t *reason =
        job_reject(fit->job, CODE_MISSING_COLUMN, "the query for %s%s: there is no column %s in %s",
                   binding_filename(fit->recipe, need->input), place, name, data->description);
    locate(fit, reason, need);
    const char *meant = nearest(need->name, names);
    g_autofree char *quoted = meant ? sql_name(meant) : NULL;
    if (quoted)
        job_hint(reason, "the nearest name is %s.", quoted);
}

void report_query_problem(Fit *fit, guint input, const Data *data)
{
    size_t reasons = json_array_size(fit->job->reasons);
    g_autoptr(GArray) needs = needs_of(fit->recipe, data->side);
    for (guint i = 0; i < needs->len && fit->db->problem.code == CODE_MISSING_COLUMN; i++) {
        const Need *need = &g_array_index(needs, Need, i);
        if (!need->mention && need->input == input)
            report_missing_column(fit, need, data);
    }
    if (json_array_size(fit->job->reasons) > reasons)
        return;
    json_t *reason = db_report(fit->job, fit->db, binding_filename(fit->recipe, input), data->description);
    if (fit->plan->casts && data->side == MAPPED_TABLES)
        job_hint(reason, "%s", fit->plan->casts);
}
