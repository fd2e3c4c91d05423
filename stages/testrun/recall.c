#include "stages/testrun/recall.h"

static void copy_results(Tested *to, const Tested *from, const char *trial)
{
    for (guint i = 0; i < from->results->len; i++) {
        const TrialResult *result = tested_at(from, i);
        if (g_str_equal(result->rerun_of ? result->rerun_of : result->name, trial))
            tested_add(to, result);
    }
}

static Tested *load_or_none(const Job *job, const char *name)
{
    return job_has_file(job, name) ? tested_load_file(job, name) : tested_new();
}

static gboolean has_lost_inputs(const Job *job, const FetchedTrial *trial)
{
    if (!trial || !trial->transient)
        return FALSE;
    g_autofree char *folder = jobdir_trial_path(job->dir, trial->name, TRIAL_INPUTS, NULL);
    return !file_exists(folder);
}

Tested *recall_results(const Job *job, const Plan *plan, const Fetched *fetched)
{
    g_autoptr(Tested) screened = load_or_none(job, JOB_TESTED), kept = load_or_none(job, JOB_KEPT);
    Tested *recalled = tested_new();
    for (guint i = 0; i < plan->trials->len; i++) {
        const Trial *trial = plan->trials->pdata[i];
        if (has_lost_inputs(job, fetched_find(fetched, trial->name))) {
            copy_results(recalled, kept, trial->name);
            if (!tested_has(recalled, trial->name))
                die(OUTCOME_FAULT, "the inputs of the trial \"%s\" are gone: run the fetch stage again",
                    trial->name);
        } else if (trial->screened) {
            copy_results(recalled, screened, trial->name);
        }
    }
    return recalled;
}

void recall_keep(const Job *job, const Fetched *fetched, const Tested *tested)
{
    g_autoptr(Tested) kept = tested_new();
    for (guint i = 0; i < fetched->trials->len; i++) {
        const FetchedTrial *trial = fetched->trials->pdata[i];
        if (trial->transient)
            copy_results(kept, tested, trial->name);
    }
    if (kept->results->len)
        tested_publish_file(job, JOB_KEPT, kept);
    fetched_remove_transient(job, fetched);
}
