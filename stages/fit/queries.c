#include "stages/fit/queries.h"

#include "postgres/db/measure.h"
#include "stages/fit/tables.h"

static void check_column_names(Fit *fit, const char *filename, const PGresult *shape)
{
    if (PQnfields(shape) == 0)
        job_locate(job_reject(fit->job, CODE_NO_COLUMNS, "the query for %s selects no column", filename),
                   filename, 0, 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < PQnfields(shape); i++) {
        char *name = PQfname(shape, i);
        if (g_hash_table_add(seen, name) || !g_hash_table_add(reported, name))
            continue;
        json_t *reason =
            job_reject(fit->job, CODE_DUPLICATE_COLUMN,
                       "the query for %s gives more than one column the name \"%s\"", filename, name);
        job_locate(job_hint(reason, "give each column its own name with AS."), filename, 0, 0);
    }
}

/* Returns whether the session can go on. */
static gboolean report_failure(Fit *fit, guint input, const Data *data)
{
    if (!fit_recover(fit))
        return FALSE;
    report_query_problem(fit, input, data);
    return TRUE;
}

void check_queries_run(Fit *fit, const Data *data)
{
    for (guint i = 0; i < fit->recipe->queries->len; i++) {
        g_autofree char *sql = binding_sql(fit->recipe, i, data->side, NULL);
        g_autoptr(PGresult) shape = db_describe(fit->db, sql);
        if (shape)
            check_column_names(fit, binding_filename(fit->recipe, i), shape);
        else if (!report_failure(fit, i, data))
            return;
    }
}

void check_queries_plan(Fit *fit, const Data *data, Trial *trial)
{
    for (guint i = 0; i < fit->recipe->queries->len; i++) {
        g_autofree char *sql = binding_sql(fit->recipe, i, data->side, NULL);
        Estimate estimate;
        gboolean planned = measure_estimate(fit->db, sql, &estimate);
        if (!planned && !report_failure(fit, i, data))
            return;
        if (planned && trial)
            ((PlanInput *)trial->inputs->pdata[i])->estimate = estimate.rows;
    }
}
