#include "stages/fetch/query.h"

TrialLimits trial_limits(const Trial *trial, const Settings *settings)
{
    gint64 rows = settings->limits.reference_rows, bytes = megabytes(settings->limits.reference_mb);
    if (trial->role == ROLE_REFERENCE)
        return (TrialLimits){rows, bytes, rows, bytes, settings->limits.reference_seconds};
    return (TrialLimits){.rows = settings->limits.input_rows,
                         .bytes = megabytes(settings->limits.input_mb),
                         .total_rows = trial->total_rows ? trial->total_rows : G_MAXINT64,
                         .total_bytes = G_MAXINT64,
                         .seconds = settings->database.query_seconds};
}

static void query_free(gpointer data)
{
    Query *query = data;
    for (int rows = 0; rows < ROWS_KINDS; rows++)
        g_ptr_array_unref(query->paths[rows]);
    g_clear_pointer(&query->input, input_free);
    g_free(query);
}

Query *queries_find(const GPtrArray *queries, const Trial *trial, const char *sql)
{
    for (guint i = 0; i < queries->len; i++) {
        const InputSpec *spec = &((const Query *)queries->pdata[i])->spec;
        if (g_str_equal(spec->sql, sql) && g_strcmp0(spec->timezone, trial->timezone) == 0)
            return queries->pdata[i];
    }
    return NULL;
}

/* Finds the query, or adds it. A new one gets the limits of `trial`, which is the first to read it. */
static Query *find_or_add(GPtrArray *queries, const Job *job, const Trial *trial, const char *sql,
                          const Constants *constants)
{
    Query *query = queries_find(queries, trial, sql);
    if (query)
        return query;
    TrialLimits limits = trial_limits(trial, job->settings);
    query = g_new(Query, 1);
    *query = (Query){.spec = {.sql = sql,
                              .timezone = trial->timezone,
                              .max_rows = MIN(limits.rows, limits.total_rows),
                              .max_bytes = limits.bytes,
                              .seconds = limits.seconds,
                              .constants = constants}};
    for (int rows = 0; rows < ROWS_KINDS; rows++)
        query->paths[rows] = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queries, query);
    return query;
}

static void add_trial(GPtrArray *queries, const Job *job, const Trial *trial, const Constants *constants)
{
    /* An earlier pass may have left a trial of this name, on other rows. */
    job_remove_trial(job, trial->name, NULL);
    g_autofree char *folder = jobdir_trial_path(job->dir, trial->name, TRIAL_INPUTS, NULL);
    g_autoptr(GError) error = NULL;
    if (!dir_make(folder, &error))
        die_error(error);
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *planned = trial->inputs->pdata[i];
        Query *query = find_or_add(queries, job, trial, planned->sql, constants);
        g_ptr_array_add(query->paths[trial->rows], g_build_filename(folder, planned->filename, NULL));
        query->spec.paths[trial->rows] = query->paths[trial->rows]->pdata[0];
    }
}

GPtrArray *queries_of(const Job *job, const Plan *plan, const char *database, const Constants *constants)
{
    GPtrArray *queries = g_ptr_array_new_with_free_func(query_free);
    for (guint i = 0; i < plan->trials->len; i++) {
        const Trial *trial = plan->trials->pdata[i];
        if (!trial->screened && g_strcmp0(trial->database, database) == 0)
            add_trial(queries, job, trial, constants);
    }
    return queries;
}

Query *queries_add_unkept(GPtrArray *queries, const Job *job, const Trial *trial, const char *sql)
{
    return find_or_add(queries, job, trial, sql, NULL);
}

void query_run(Query *query, Db *db)
{
    g_clear_pointer(&query->input, input_free);
    query->input = input_fetch(db, &query->spec);
    for (int rows = 0; rows < ROWS_KINDS && query->input->status == EXPORT_DONE; rows++)
        for (guint i = 1; i < query->paths[rows]->len; i++)
            job_link(query->paths[rows]->pdata[0], query->paths[rows]->pdata[i]);
}
