#include "stages/commit/note.h"

/* The sum of the inputs' estimates or counts, or NULL when none has one. */
static json_t *total(const Trial *trial, size_t member)
{
    gint64 sum = -1;
    for (guint i = 0; i < trial->inputs->len; i++) {
        gint64 rows = G_STRUCT_MEMBER(gint64, trial->inputs->pdata[i], member);
        if (rows >= 0 && __builtin_add_overflow(MAX(sum, 0), rows, &sum))
            sum = G_MAXINT64;
    }
    return sum < 0 ? NULL : json_integer(sum);
}

static json_t *fetched_rows(const json_t *fetched, const char *trial)
{
    return json_object_get(json_object_get(json_object_get(fetched, "trials"), trial), "rows");
}

static json_t *read_notes(const Job *job, const char *stage)
{
    g_autofree char *path = jobdir_notes_path(job->dir, stage);
    return job_read(job, path);
}

json_t *optimization_note(const Job *job, const Task *task, const Plan *plan)
{
    json_auto_t *fetched = job_read(job, JOB_FETCHED);
    json_auto_t *lint = read_notes(job, "lint");
    json_auto_t *fit = read_notes(job, "fit");
    json_auto_t *compare = read_notes(job, "compare");
    const Trial *original = plan_first_in_role(plan, ROLE_ORIGINAL),
                *reference = plan_expected_of(plan, original);
    /* The current version's size on the target: as a run measured it, else as fit did. */
    json_t *before = json_object_get(json_object_get(lint, "record"), "rows_before");
    if (!before)
        before = json_object_get(json_object_get(fit, "record"), "rows_before");
    if (!before && json_object_size(task->tables) == 0)
        before = fetched_rows(fetched, reference->name);
    const Trial *result = plan_trial(plan, plan->result);
    return json_pack("{ss? ss? sO si ss sO? sO? so? so? sO? s{sO? sO?}}", "finding", task->finding, "note",
                     task->note, "target", task->tables, "base_version", task->version, "job", job->id,
                     "rows_before", before, "rows_after", fetched_rows(fetched, plan->result), "estimate",
                     total(result, offsetof(PlanInput, estimate)), "count",
                     total(result, offsetof(PlanInput, count)), "comparison",
                     json_object_get(json_object_get(compare, "reply"), "comparison"), "original_tables",
                     "rows_before", fetched_rows(fetched, reference->name), "rows_after",
                     fetched_rows(fetched, original->name));
}
