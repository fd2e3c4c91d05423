#include "stages/commit/note.h"

#include "core/job/gain.h"

/* The sum of the inputs' estimates, or NULL when none has one. */
static json_t *total_estimate(const Trial *trial)
{
    gint64 sum = -1;
    for (guint i = 0; i < trial->inputs->len; i++) {
        gint64 rows = ((const PlanInput *)trial->inputs->pdata[i])->estimate;
        if (rows >= 0 && __builtin_add_overflow(MAX(sum, 0), rows, &sum))
            sum = G_MAXINT64;
    }
    return sum < 0 ? NULL : json_integer(sum);
}

static json_t *fetched_rows(const Fetched *fetched, const Trial *trial)
{
    const FetchedTrial *entry = trial ? fetched_find(fetched, trial->name) : NULL;
    return entry && !entry->skipped ? json_integer(entry->rows) : NULL;
}

/* One of the keys that a stage added to the job's "reply" or "record", or NULL. */
static json_t *noted(const Job *job, const char *stage, const char *part, const char *key)
{
    g_autofree char *path = jobdir_notes_path(job->dir, stage);
    json_auto_t *notes = job_read(job, path);
    return json_incref(json_object_get(json_object_get(notes, part), key));
}

static json_t *noted_by_search(const Job *job, const char *key)
{
    return jobdir_has_stage(job->kind, job->settings, JOB_SEARCH_STAGE)
               ? noted(job, JOB_SEARCH_STAGE, "reply", key)
               : NULL;
}

json_t *assumptions_needed(const Job *job, const Task *task)
{
    json_t *found = noted_by_search(job, "assumptions");
    return found ? found : json_incref(task->current->assumptions);
}

/* The rows that the current version moves on the target. If it was not run on the whole target, this is the
 * count from fit, or else the count from an earlier run, which lint noted. */
static json_t *rows_before(const Job *job, const Plan *plan, const Fetched *fetched, const Trial *target)
{
    json_t *rows = fetched_rows(fetched, plan_expected_of(plan, target));
    rows = rows ? rows : noted(job, "fit", "record", "rows_before");
    return rows ? rows : noted(job, "lint", "record", "rows_before");
}

json_t *optimization_note(const Job *job, const Task *task, const Plan *plan)
{
    g_autoptr(Fetched) fetched = fetched_load(job);
    const Trial *original = plan_first_in_role(plan, ROLE_ORIGINAL);
    const Trial *target =
        task->dataset || json_object_size(task->target) ? plan_first_in_role(plan, ROLE_TARGET) : original;
    Gain gain;
    return json_pack("{ss? ss? sO si ss so? so? so? so? so* so* so* s{so? so?}}", "finding", task->finding,
                     "note", task->note, "target", task->target, "base_version", task->version, "job",
                     job->id, "rows_before", rows_before(job, plan, fetched, target), "rows_after",
                     fetched_rows(fetched, target), "estimate", total_estimate(target), "comparison",
                     noted(job, "compare", "reply", "comparison"), "checked_on",
                     noted(job, "compare", "reply", "checked_on"), "search", noted_by_search(job, "search"),
                     "measured", gain_load(job, &gain) ? gain_to_json(&gain) : NULL, "original_tables",
                     "rows_before", fetched_rows(fetched, plan_expected_of(plan, original)), "rows_after",
                     fetched_rows(fetched, original));
}
