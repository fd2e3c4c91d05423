#include "stages/fetch/fetcher.h"

#include "core/base/digest.h"

/* Starts from the entries that the screening pass wrote for its trials, which are not fetched again. */
static Fetched *load_screened(const Job *job, const Plan *plan)
{
    const Trial *first = plan->trials->pdata[0];
    Fetched *fetched = first->screened ? fetched_load(job) : fetched_new();
    for (guint i = fetched->trials->len; i-- > 0;) {
        const Trial *trial = plan_trial(plan, ((const FetchedTrial *)fetched->trials->pdata[i])->name);
        if (!trial || !trial->screened)
            g_ptr_array_remove_index(fetched->trials, i);
    }
    return fetched;
}

Fetcher *fetcher_new(Job *job, const Plan *plan, Db *db)
{
    json_auto_t *literals = job_has_file(job, JOB_SQL_LITERALS) ? job_read(job, JOB_SQL_LITERALS) : NULL;
    Fetcher *fetcher = g_new(Fetcher, 1);
    *fetcher = (Fetcher){.job = job,
                         .plan = plan,
                         .db = db,
                         .constants = constants_new(literals),
                         .fetched = load_screened(job, plan)};
    fetcher->queries = queries_of(job, plan, NULL, fetcher->constants);
    g_free(fetcher->fetched->snapshot_time);
    fetcher->fetched->snapshot_time = g_strdup(db->snapshot_time);
    return fetcher;
}

static void leave_database(Fetcher *fetcher)
{
    g_clear_pointer(&fetcher->helpers, helpers_free);
    g_ptr_array_unref(fetcher->queries);
    if (fetcher->database)
        db_free(fetcher->db);
}

gboolean fetcher_move(Fetcher *fetcher, const char *database)
{
    leave_database(fetcher);
    fetcher->database = database;
    fetcher->elsewhere = *fetcher->job->settings;
    fetcher->elsewhere.database.conninfo = (char *)database;
    fetcher->db = db_new(&fetcher->elsewhere);
    fetcher->queries = queries_of(fetcher->job, fetcher->plan, database, fetcher->constants);
    return db_begin(fetcher->db, plan_locks(fetcher->plan, database));
}

void fetcher_free(Fetcher *fetcher)
{
    leave_database(fetcher);
    g_array_unref(fetcher->constants);
    fetched_free(fetcher->fetched);
    g_free(fetcher);
}

gboolean fetcher_start(Fetcher *fetcher, guint helpers)
{
    fetcher->helpers =
        helpers_start(fetcher->db, plan_locks(fetcher->plan, fetcher->database), fetcher->queries, helpers);
    return fetcher->helpers && db_mark(fetcher->db);
}

/* The rows and bytes in the inputs of a trial so far. */
typedef struct {
    gint64 rows, bytes;
} Totals;

static gboolean fetch_input(Fetcher *fetcher, const Trial *trial, guint index, Totals *totals)
{
    const PlanInput *planned = trial->inputs->pdata[index];
    TrialLimits limits = trial_limits(trial, fetcher->job->settings);
    gint64 max_rows = MIN(limits.rows, limits.total_rows - totals->rows);
    gint64 max_bytes = MIN(limits.bytes, limits.total_bytes - totals->bytes);
    Query *query = queries_find(fetcher->queries, trial, planned->sql);
    if (helpers_take(fetcher->helpers, query) || !query->input) {
        query->spec.max_rows = max_rows;
        query->spec.max_bytes = max_bytes;
        query->spec.seconds = limits.seconds;
        query_run(query, fetcher->db);
    }
    const Input *input = query->input;
    totals->rows += input->rows[ROWS_AS_SENT];
    totals->bytes += input->bytes;
    ExportStatus status = input->status != EXPORT_DONE           ? input->status
                          : input->rows[ROWS_AS_SENT] > max_rows ? EXPORT_TOO_MANY_ROWS
                          : input->bytes > max_bytes             ? EXPORT_TOO_MANY_BYTES
                                                                 : EXPORT_DONE;
    fetcher->failure = (Failure){trial, index, input, status, totals->rows};
    return status == EXPORT_DONE;
}

static void warn_inexact(const Fetcher *fetcher, const char *filename, const Input *input)
{
    for (guint i = 0; i < input->inexact->len; i++) {
        json_t *warning = job_warn(fetcher->job, CODE_INEXACT_VALUES, "in %s, %s", filename,
                                   (char *)input->inexact->pdata[i]);
        job_locate(job_hint(warning, "convert them in the SQL, or cast the column to text."), filename, 0, 0);
    }
}

static char *digest_input(const Job *job, const Trial *trial, const char *filename)
{
    g_autofree char *path = jobdir_trial_path(job->dir, trial->name, TRIAL_INPUTS, filename);
    g_autoptr(GError) error = NULL;
    char *digest = digest_file(path, &error);
    if (!digest)
        die_error(error);
    return digest;
}

/* Whether the trial's inputs are to be removed after testrun. History keeps a reference's inputs only if they
 * are within a run's limits and do not come from a rewrite's large tables. */
static gboolean is_transient(const Trial *trial, Totals totals, const Settings *settings)
{
    return trial->role == ROLE_REFERENCE && (trial->large || totals.rows > settings->limits.input_rows ||
                                             totals.bytes > megabytes(settings->limits.input_mb));
}

static void record(Fetcher *fetcher, const Trial *trial, gboolean transient)
{
    FetchedTrial *entry = fetched_add_trial(fetcher->fetched, trial->name, fetcher->db->snapshot_time);
    json_auto_t *profile = json_object();
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *planned = trial->inputs->pdata[i];
        const Input *input = queries_find(fetcher->queries, trial, planned->sql)->input;
        g_autofree char *sha256 = transient ? digest_input(fetcher->job, trial, planned->filename) : NULL;
        fetched_add_input(entry, &(FetchedInput){.filename = planned->filename,
                                                 .rows = input->rows[trial->rows],
                                                 .bytes = trial->rows == ROWS_AS_SENT ? input->bytes : 0,
                                                 .seconds = input->seconds,
                                                 .sha256 = sha256,
                                                 .missing = input->missing});
        json_put(profile, planned->filename, input->profiles[trial->rows]);
        if (g_str_equal(trial->name, fetcher->plan->result))
            warn_inexact(fetcher, planned->filename, input);
    }
    if (trial->role == ROLE_ORIGINAL || trial->role == ROLE_ALTERED) {
        g_autofree char *path = jobdir_trial_path(fetcher->job->dir, trial->name, TRIAL_PROFILE, NULL);
        job_write(fetcher->job, path, profile);
    }
}

gboolean fetcher_fetch(Fetcher *fetcher, const Trial *trial)
{
    Totals totals = {0};
    for (guint i = 0; i < trial->inputs->len; i++)
        if (!fetch_input(fetcher, trial, i, &totals))
            return FALSE;
    record(fetcher, trial, is_transient(trial, totals, fetcher->job->settings));
    return TRUE;
}

gboolean fetcher_recover(Fetcher *fetcher)
{
    const Input *input = fetcher->failure.input;
    return input->db != fetcher->db || input->status == EXPORT_DONE || db_abandon(fetcher->db);
}

void fetcher_skip(Fetcher *fetcher, const Trial *trial, const char *why)
{
    fetched_add_trial(fetcher->fetched, trial->name, NULL)->skipped = g_strdup(why);
    /* Forgets the failed query's result, since a later trial with higher limits may need to run it again. */
    const Failure *failure = &fetcher->failure;
    if (failure->trial == trial && failure->input->status != EXPORT_DONE) {
        const PlanInput *planned = trial->inputs->pdata[failure->index];
        g_clear_pointer(&queries_find(fetcher->queries, trial, planned->sql)->input, input_free);
    }
}

void fetcher_publish(Fetcher *fetcher)
{
    if (fetcher->helpers)
        helpers_stop(fetcher->helpers);
    for (guint i = 0; i < fetcher->plan->trials->len; i++) {
        const Trial *trial = fetcher->plan->trials->pdata[i];
        const FetchedTrial *entry = fetched_find(fetcher->fetched, trial->name);
        if (!entry || entry->skipped)
            job_remove_trial(fetcher->job, trial->name, NULL);
    }
    if (job_failed(fetcher->job))
        fetched_remove_transient(fetcher->job, fetcher->fetched);
    fetched_publish(fetcher->job, fetcher->fetched);
}
