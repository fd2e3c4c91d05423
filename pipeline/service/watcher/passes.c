#include "service/watcher/passes.h"

#include <stdio.h>

#include "core/job/passes.h"

#define JUDGING_STAGE "compare"

gboolean passes_begin(const Work *work, GError **error)
{
    g_autofree char *path = work_path(work, JOB_SCREENING);
    return work->kind == REQUEST_RUN || file_publish(path, "", 0, PUBLISH_PLAIN, error);
}

gboolean passes_go_back(const Work *work, const char *stage, const StageEnding *ending)
{
    if (ending->outcome == OUTCOME_RETRY)
        return code_named(json_text(json_array_get(ending->reasons, 0), "code")) == CODE_OVER_BUDGET;
    if (ending->outcome != OUTCOME_OK || work->kind == REQUEST_RUN || !g_str_equal(stage, JUDGING_STAGE))
        return FALSE;
    /* Go back after a screening pass. Also go back if the plan cannot be read, since a job that was only
     * screened must never be committed. */
    json_auto_t *plan = jobdir_read(work->dir, JOB_PLAN);
    return !plan || json_flag(plan, "screening");
}

gboolean passes_start_next(const Work *work, const StageEnding *ending, GError **error)
{
    for (const char *const *stage = JOB_STAGES + 1; *stage; stage++) {
        g_autofree char *notes = jobdir_notes_path(work->dir, *stage);
        if (!tree_remove(notes, error))
            return FALSE;
    }
    g_autofree char *screening = work_path(work, JOB_SCREENING), *screened = work_path(work, JOB_SCREENED);
    return ending->outcome != OUTCOME_OK || rename(screening, screened) == 0 ||
           file_fail(error, "write", screened);
}

void passes_merge_timings(json_t *timings)
{
    size_t count = json_array_size(timings);
    json_t *last = json_array_get(timings, count - 1);
    for (size_t i = 0; i + 1 < count; i++) {
        json_t *earlier = json_array_get(timings, i);
        if (!json_equal(json_object_get(earlier, "name"), json_object_get(last, "name")))
            continue;
        double seconds = json_double(earlier, "seconds") + json_double(last, "seconds");
        json_object_set_new(earlier, "seconds", json_real(seconds));
        json_put(earlier, "exit", json_object_get(last, "exit"));
        json_array_remove(timings, count - 1);
        return;
    }
}
