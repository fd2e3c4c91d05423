#include "stages/compare/trials.h"

#include "core/base/text.h"

Trials *trials_open(Job *job)
{
    Trials *trials = g_new(Trials, 1);
    *trials =
        (Trials){job, task_load(job), plan_load(job), tested_load(job), fetched_load(job), wording_new()};
    const Recipe *recipe = trials->task->recipe;
    wording_add(trials->wording, recipe->script);
    for (guint i = 0; i < recipe->inputs->len; i++)
        wording_add(trials->wording, ((const RecipeInput *)recipe->inputs->pdata[i])->sql);
    return trials;
}

void trials_free(Trials *trials)
{
    task_free(trials->task);
    plan_free(trials->plan);
    tested_free(trials->tested);
    fetched_free(trials->fetched);
    wording_free(trials->wording);
    g_free(trials);
}

Explanation *trials_explain(const Trials *trials, const Verdict *verdict, const char *output)
{
    Rules rules = rules_from(trials->job->settings);
    g_autofree char *version = g_strdup_printf("v%d", task_current_version(trials->task));
    return explain(verdict, &rules, output, version,
                   trials->task->kind == REQUEST_CANDIDATE ? "candidate" : "edit");
}

const char *trials_passed_in_role(const Trials *trials, TrialRole role)
{
    const Trial *trial = plan_first_in_role(trials->plan, role);
    return trial && trials_passed(trials, trial) ? trial->name : NULL;
}

gint64 trials_rows(const Trials *trials, const char *trial)
{
    const FetchedTrial *fetched = fetched_find(trials->fetched, trial);
    return fetched ? fetched->rows : 0;
}

Document *trials_document(const Trials *trials, const char *trial, const char *output)
{
    if (tested_find(trials->tested, trial)->status != TRIAL_PASSED)
        die(OUTCOME_FAULT, "the trial \"%s\" did not pass, so there is nothing to compare", trial);
    g_autofree char *path = jobdir_trial_path(trials->job->dir, trial, TRIAL_OUTPUTS, output);
    g_autoptr(GError) error = NULL;
    Document *document = document_load(path, trials->job->settings->limits.report_mb, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        die(OUTCOME_FAULT, "%s is missing: the testrun stage writes it", path);
    if (g_error_matches(error, ASSAY_ERROR, OUTCOME_USAGE))
        die(OUTCOME_FAULT, "%s is over limits.report_mb, so the testrun stage did not write it", path);
    if (!document)
        die_error(error);
    return document;
}

Reading *trials_new_reading(const Trials *trials)
{
    return reading_new(trials->wording, text_parse_time(trials->fetched->snapshot_time));
}

Reading *trials_reading(const Trials *trials, const char *trial)
{
    Reading *reading = trials_new_reading(trials);
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Document) document = trials_document(trials, trial, outputs->pdata[i]);
        reading_add(reading, outputs->pdata[i], document);
    }
    return reading;
}
