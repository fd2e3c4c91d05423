/* fetch: runs the trials' queries on one snapshot, each once, and writes their rows as Parquet. It also runs
 * the recipe's checks and guards on that snapshot.
 *
 * Reads task.json and plan.json. Writes each trial's inputs and fetched.json, and fetching.json while it
 * works. Exits as job_main() says: with 1 when a query fails or passes a limit, and with 75 when the database
 * is unavailable or the current version overruns its budget (see passes.h). */
#include "core/job/passes.h"
#include "stages/fetch/fetcher.h"
#include "stages/fetch/findings.h"
#include "stages/fetch/guards.h"

static void skip_trial(Fetcher *fetcher, const char *why)
{
    const Trial *trial = fetcher->failure.trial;
    if (fetcher_recover(fetcher))
        fetcher_skip(fetcher, trial, why);
    else
        db_report(fetcher->job, fetcher->db, NULL, NULL);
}

/* When a query fails on the target, its sender needs to know that it works on the original tables. */
static void say_where_it_works(const Fetcher *fetcher, json_t *reason)
{
    const Trial *original = plan_first_in_role(fetcher->plan, ROLE_ORIGINAL);
    if (!original || fetcher->failure.trial->role != ROLE_TARGET ||
        !fetched_find(fetcher->fetched, original->name))
        return;
    g_autofree char *message = g_strdup_printf("%s\nonly the whole target raises this: the query works on %s",
                                               json_text(reason, "message"), original->data);
    json_put_text(reason, "message", message);
}

static void report_failure(Fetcher *fetcher, const Task *task)
{
    const Failure *failure = &fetcher->failure;
    Job *job = fetcher->job;
    helpers_stop(fetcher->helpers);
    gboolean countable = failure->status == EXPORT_TOO_MANY_ROWS && fetcher_recover(fetcher);
    json_t *reason = failure_report(job, task, failure, countable ? fetcher->db : NULL);
    if (failure->status != EXPORT_FAILED || job->outcome != OUTCOME_REJECT)
        return;
    say_where_it_works(fetcher, reason);
    if (fetcher->plan->casts && failure->trial->role == ROLE_TARGET)
        job_hint(reason, "%s", fetcher->plan->casts);
}

static void handle_failure(Fetcher *fetcher, const Task *task)
{
    const Failure *failure = &fetcher->failure;
    const Trial *trial = failure->trial;
    g_autofree char *why = failure_blames_query(failure) ? failure_describe(failure) : NULL;
    /* An optional trial is skipped when its query fails. An edit's trial on the target is skipped only for
     * being too large, since the edit can then never run there. If it failed for another reason it might run
     * there later, and would never have been compared. */
    if (why && trial->optional && (trial->role != ROLE_TARGET || failure_is_too_large(failure)))
        skip_trial(fetcher, why);
    else if (why && trial->role == ROLE_REFERENCE && failure_is_too_large(failure))
        overruns_add(fetcher->job, trial, MAX(failure->trial_rows - 1, 1), why);
    else if (why && trial->role == ROLE_REFERENCE && failure_is_too_costly(failure))
        overruns_add(fetcher->job, trial, 0, why);
    else
        report_failure(fetcher, task);
}

/* A reference need not be fetched if the trial that it would be compared with was skipped. Returns why that
 * trial was skipped, or NULL if the reference is needed. */
static const char *why_not_needed(const Fetcher *fetcher, const Trial *trial)
{
    for (guint i = 0; i < fetcher->plan->checks->len; i++) {
        const PlanCheck *check = plan_check(fetcher->plan, i);
        const FetchedTrial *actual = fetched_find(fetcher->fetched, check->actual->name);
        if (check->expected == trial && actual && actual->skipped)
            return actual->skipped;
    }
    return NULL;
}

static void fetch_trials(Fetcher *fetcher, const Task *task)
{
    const Plan *plan = fetcher->plan;
    /* A rewrite that must be faster is timed, so its queries and scripts must not compete with each other. */
    gboolean side_by_side = !task->reduce_time;
    if (!fetcher_start(fetcher, side_by_side ? (guint)fetcher->job->settings->database.connections - 1 : 0))
        db_report(fetcher->job, fetcher->db, NULL, NULL);
    for (guint i = 0; i < plan->trials->len && !job_failed(fetcher->job); i++) {
        const Trial *trial = plan->trials->pdata[i];
        if (trial->screened || g_strcmp0(trial->database, fetcher->database) != 0)
            continue;
        const char *not_needed = why_not_needed(fetcher, trial);
        if (not_needed)
            fetcher_skip(fetcher, trial, not_needed);
        else if (!fetcher_fetch(fetcher, trial))
            handle_failure(fetcher, task);
        else if (side_by_side && task->keeps_results)
            fetched_publish_so_far(fetcher->job, fetcher->fetched);
    }
}

static void fetch_elsewhere(Fetcher *fetcher, const Task *task)
{
    const char *database;
    json_t *locks;
    json_object_foreach (fetcher->plan->elsewhere, database, locks) {
        if (job_failed(fetcher->job))
            return;
        if (fetcher_move(fetcher, database))
            fetch_trials(fetcher, task);
        else
            db_report(fetcher->job, fetcher->db, NULL, NULL);
    }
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
    g_autoptr(Guards) guards = guards_plan(fetcher, task);
    if (guards)
        fetch_trials(fetcher, task);
    else
        db_report(job, db, NULL, NULL);
    if (!job_failed(job) && !plan->screening)
        report_findings(job, plan_trial(plan, plan->result), fetched_find(fetcher->fetched, plan->result));
    if (!job_failed(job))
        guards_check(guards);
    fetch_elsewhere(fetcher, task);
    fetcher_publish(fetcher);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "fetch",
                    "Runs a job's queries on one snapshot, and writes their rows as Parquet.", fetch);
}
