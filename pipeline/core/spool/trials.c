#include "core/spool/trials.h"

#include "core/spool/jobdir.h"

json_t *trials_describe(const char *job_dir)
{
    json_auto_t *plan = jobdir_read(job_dir, JOB_PLAN);
    json_auto_t *fetched = jobdir_read(job_dir, JOB_FETCHED);
    json_auto_t *tested = jobdir_read(job_dir, JOB_TESTED);
    json_t *trials = json_object_get(plan, "trials"), *trial, *input;
    size_t i, j;
    json_array_foreach (trials, i, trial) {
        const char *name = json_text(trial, "name");
        json_t *fetch = json_object_get(json_object_get(fetched, "trials"), name);
        json_array_foreach (json_object_get(trial, "inputs"), j, input)
            json_object_update_missing(input, json_array_get(json_object_get(fetch, "inputs"), j));
        json_object_del(trial, "rows");
        json_object_update_missing(trial, fetch);
        json_object_update_missing(trial, json_object_get(json_object_get(tested, "trials"), name));
    }
    return json_incref(trials);
}

char *trials_result_path(const char *job_dir, const char *part)
{
    json_auto_t *plan = jobdir_read(job_dir, JOB_PLAN);
    return jobdir_trial_path("", json_text_or(plan, "result", ""), part, NULL);
}

gboolean trials_remove_inputs(const char *job_dir, GError **error)
{
    g_autofree char *folder = jobdir_trial_path(job_dir, NULL, NULL, NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *inputs = jobdir_trial_path(job_dir, names->pdata[i], TRIAL_INPUTS, NULL);
        if (!tree_remove(inputs, error))
            return FALSE;
    }
    return TRUE;
}
