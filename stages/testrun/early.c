#include "stages/testrun/early.h"

#include "core/base/text.h"
#include "core/job/fetching.h"

enum {
    POLL_MICROSECONDS = 10000
};

/* An input's file appears whole or not at all. The empty trial waits, for it is seldom needed. */
static gboolean is_ready(const Job *job, const Trial *trial)
{
    gboolean ready = !trial->screened && trial->role != ROLE_EMPTY;
    for (guint i = 0; i < trial->inputs->len && ready; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        g_autofree char *path = jobdir_trial_path(job->dir, trial->name, TRIAL_INPUTS, input->filename);
        ready = file_exists(path);
    }
    return ready;
}

GPtrArray *early_run(Job *job, const Task *task, const Plan *plan, Sandbox *sandbox)
{
    GPtrArray *attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    for (;;) {
        g_autofree char *snapshot_time = fetching_time(job);
        if (!snapshot_time)
            return attempts;
        g_autoptr(Fetched) so_far = fetched_new();
        g_autoptr(GPtrArray) due = g_ptr_array_new();
        for (guint i = 0; i < plan->trials->len; i++) {
            const Trial *trial = plan->trials->pdata[i];
            if (attempts_find(attempts, trial) || !is_ready(job, trial))
                continue;
            fetched_add_trial(so_far, trial->name, snapshot_time);
            Attempt *attempt = attempt_new(job, task, trial, so_far, trial->name, RERUN_NONE);
            g_ptr_array_add(attempts, attempt);
            g_ptr_array_add(due, attempt);
        }
        if (!due->len)
            g_usleep(POLL_MICROSECONDS);
        else if (!attempts_run(job, sandbox, due))
            return attempts;
    }
}

void early_confirm(GPtrArray *attempts, const Fetched *fetched)
{
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        const FetchedTrial *inputs = fetched_find(fetched, attempt->name);
        if (!inputs || inputs->skipped || text_parse_time(inputs->snapshot_time) != attempt->script->clock)
            g_ptr_array_set_size(attempts, 0);
    }
}
