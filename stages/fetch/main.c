/* fetch: run every trial's queries on one snapshot, and write their rows as Parquet. */
#include "stages/fetch/fetcher.h"

static gboolean fetch_or_report(Fetcher *fetcher, const Task *task, const Trial *trial)
{
    if (fetcher_fetch(fetcher, trial))
        return TRUE;
    failure_report(fetcher->job, task, &fetcher->failure, fetcher->db);
    return FALSE;
}

/* When a query fails on the target, its sender needs to know whether it works on the original tables. */
static gboolean fetch_target(Fetcher *fetcher, const Task *task, const Trial *target)
{
    Db *db = fetcher->db;
    if (!db_mark(db)) {
        db_report(fetcher->job, db, NULL, NULL);
        return FALSE;
    }
    if (fetcher_fetch(fetcher, target))
        return TRUE;
    json_t *reason = failure_report(fetcher->job, task, &fetcher->failure, db);
    const Trial *original = plan_first_in_role(fetcher->plan, ROLE_ORIGINAL);
    if (fetcher->failure.status == INPUT_FAILED && db_recover(db) && fetcher_fetch(fetcher, original)) {
        g_autofree char *message =
            g_strdup_printf("%s\nonly the whole target raises this: the query works on %s",
                            json_text(reason, "message"), original->data);
        json_put_text(reason, "message", message);
    }
    return FALSE;
}

/* By now the candidate's queries have passed on the whole target, so what fails here is the sample's doing
 * or the current version's. These come last, since nothing can follow a query that was stopped. */
static void fetch_samples(Fetcher *fetcher, const Task *task)
{
    const Trial *sample = plan_first_in_role(fetcher->plan, ROLE_SAMPLE);
    const Trial *reference = plan_expected_of(fetcher->plan, sample);
    if (fetcher_fetch(fetcher, reference) && fetcher_fetch(fetcher, sample))
        return;
    const Failure *failure = &fetcher->failure;
    if (!failure_is_the_querys(failure, fetcher->db)) {
        failure_report(fetcher->job, task, failure, fetcher->db);
        return;
    }
    g_autofree char *cause = failure_describe(failure, fetcher->db);
    g_autofree char *why =
        g_strconcat(failure->trial->runs_current ? "in the current version, " : "", cause, NULL);
    fetcher_skip(fetcher, reference, why);
    fetcher_skip(fetcher, sample, why);
}

/* The result comes first: it is the largest, and the likeliest to be refused. */
static void fetch_trials(Fetcher *fetcher, const Task *task)
{
    const Plan *plan = fetcher->plan;
    const Trial *result = plan_trial(plan, plan->result);
    if (!(result->role == ROLE_TARGET && task->kind != REQUEST_RUN ? fetch_target
                                                                   : fetch_or_report)(fetcher, task, result))
        return;
    for (guint i = 0; i < plan->trials->len; i++)
        if (((const Trial *)plan->trials->pdata[i])->role != ROLE_SAMPLE &&
            !fetch_or_report(fetcher, task, plan->trials->pdata[i]))
            return;
    fetch_samples(fetcher, task);
    if (!job_failed(fetcher->job))
        report_findings(fetcher->job, result, json_object_get(fetcher->trials, result->name));
}

static void fetch(Job *job)
{
    g_autoptr(Task) task = task_load(job);
    g_autoptr(Plan) plan = plan_load(job);
    g_autoptr(Db) db = db_new(job->settings);
    if (!db_begin(db, plan->relations)) {
        db_report(job, db, NULL, NULL);
        return;
    }
    db_record(job, db);
    g_autoptr(Fetcher) fetcher = fetcher_new(job, plan, db);
    fetch_trials(fetcher, task);
    json_auto_t *fetched =
        json_pack("{ss sO}", "snapshot_time", db->snapshot_time, "trials", fetcher->trials);
    job_write(job, JOB_FETCHED, fetched);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "fetch",
                    "Runs a job's queries on one snapshot, and writes their rows as Parquet.", fetch);
}
