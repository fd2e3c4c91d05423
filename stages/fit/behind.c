#include "stages/fit/behind.h"

/* The fields of behind.sql. */
enum {
    THROUGH,
    SCHEMA,
    NAME,
};

/* Finds whether any of the called names is a user-defined function, which might read a table. Most recipes
 * call none, and this query costs far less to plan than behind.sql. */
static const char ANY_FUNCTION[] =
    "SELECT FROM pg_catalog.pg_proc WHERE proname = ANY ($1::name[]) AND oid >= 16384 LIMIT 1";

static gboolean is_kept_on_purpose(const Relation *view, const GPtrArray *relations, const Dataset *dataset)
{
    const char *from;
    json_t *to;
    json_object_foreach (dataset->tables, from, to)
        if (relations_find_named(relations, json_string_value(to)) == view)
            return TRUE;
    return json_object_get(dataset->schemas, view->schema) != NULL;
}

static char *list_shared_views(const Fit *fit, Binding *binding, const Dataset *dataset,
                               const Placement *placement)
{
    json_auto_t *tables = json_copy(placement->tables);
    json_object_update(tables, placement->guard_tables);
    binding_resolve(binding, fit->relations, tables);
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    for (guint i = 0; i < binding->mentions->len; i++) {
        const Mention *mention = binding_mention(binding, i);
        const Relation *view = mention->key ? NULL : mention->own;
        if (view && strchr("vm", view->kind) && !is_kept_on_purpose(view, fit->relations, dataset))
            g_ptr_array_add(views, view->qualified);
    }
    binding_resolve(binding, fit->relations, NULL);
    return views->len ? relations_array(views) : NULL;
}

/* Appends the schema and the name of each function that is called. The schema is "" if the call gives
 * none. */
static void list_calls(const Binding *binding, GPtrArray *schemas, GPtrArray *names)
{
    for (guint i = 0; i < binding->queries->len; i++) {
        const GArray *calls = ((const SqlQuery *)binding->queries->pdata[i])->calls;
        for (guint j = 0; j < calls->len; j++) {
            const SqlCall *call = &g_array_index(calls, SqlCall, j);
            g_ptr_array_add(schemas, (char *)(call->schema ? call->schema : ""));
            g_ptr_array_add(names, (char *)call->name);
        }
    }
}

/* Returns FALSE when the database fails. */
static gboolean check_rows(Fit *fit, Binding *binding, const Dataset *dataset, const PGresult *rows)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    binding_add_names(binding, dataset->tables, names);
    for (int i = 0; i < PQntuples(rows); i++)
        g_ptr_array_add(names, g_strdup(PQgetvalue(rows, i, NAME)));
    g_autoptr(GPtrArray) relations = relations_load(fit->db, names, FALSE);
    for (int i = 0; relations && i < PQntuples(rows) && !job_failed(fit->job); i++) {
        const Relation *table = relations_find(
            relations, &(SqlTable){.schema = PQgetvalue(rows, i, SCHEMA), .name = PQgetvalue(rows, i, NAME)});
        g_autofree char *why =
            table ? placement_find_foreign(table, relations, dataset, fit->datasets) : NULL;
        if (why)
            job_hint(
                job_reject(fit->job, CODE_MIXED_DATASETS, "the dataset %s would read %s through %s, %s",
                           dataset->name, table->qualified, PQgetvalue(rows, i, THROUGH), why),
                "That could join two customers' rows. Name the table in the SQL, or give each customer's "
                "schema a view of its own. For a table that all share, say so with --table NAME=NAME.");
    }
    return relations != NULL;
}

static gboolean check_behind(Fit *fit, Binding *binding, const Dataset *dataset, const Placement *placement)
{
    g_autoptr(GPtrArray) schemas = g_ptr_array_new(), names = g_ptr_array_new();
    list_calls(binding, schemas, names);
    g_autofree char *views = list_shared_views(fit, binding, dataset, placement);
    g_autofree char *in = relations_array(schemas), *called = relations_array(names);
    if (!views) {
        g_autoptr(PGresult) any = db_query(fit->db, ANY_FUNCTION, (const char *[]){called, NULL});
        if (!any || !PQntuples(any))
            return any != NULL;
    }
    g_autoptr(PGresult) rows = db_query_file(fit->db, "stages/fit/behind.sql",
                                             (const char *[]){views ? views : "{}", in, called, NULL});
    return rows && check_rows(fit, binding, dataset, rows);
}

void check_behind_shared(Fit *fit, Binding *binding, const Dataset *dataset, const Placement *placement)
{
    if ((dataset->schemas || dataset->tables) && !check_behind(fit, binding, dataset, placement))
        db_report(fit->job, fit->db, NULL, NULL);
}
