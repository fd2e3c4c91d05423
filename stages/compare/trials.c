#include "stages/compare/trials.h"

#include "core/base/text.h"
#include "stages/compare/html/page.h"

static void add_recipe(Wording *wording, const Recipe *recipe)
{
    if (!recipe)
        return;
    wording_add(wording, recipe->script);
    for (guint i = 0; i < recipe->inputs->len; i++)
        wording_add(wording, ((const RecipeInput *)recipe->inputs->pdata[i])->sql);
}

static Wording *wording_of(const Recipe *first, const Recipe *second)
{
    Wording *wording = wording_new();
    add_recipe(wording, first);
    add_recipe(wording, second);
    return wording;
}

Trials *trials_open(Job *job)
{
    json_auto_t *fetched = job_read(job, JOB_FETCHED);
    Task *task = task_load(job);
    Trials *trials = g_new(Trials, 1);
    *trials = (Trials){.job = job,
                       .task = task,
                       .plan = plan_load(job),
                       .tested = job_read(job, JOB_TESTED),
                       .clock = text_parse_time(json_text_or(fetched, "snapshot_time", "")),
                       .new_wording = wording_of(task->recipe, NULL),
                       .current_wording = wording_of(task->current, NULL),
                       .both = wording_of(task->recipe, task->current)};
    return trials;
}

void trials_free(Trials *trials)
{
    task_free(trials->task);
    plan_free(trials->plan);
    json_decref(trials->tested);
    wording_free(trials->new_wording);
    wording_free(trials->current_wording);
    wording_free(trials->both);
    g_free(trials);
}

static const json_t *test_of(const Trials *trials, const char *trial)
{
    return json_object_get(json_object_get(trials->tested, "trials"), trial);
}

const char *trials_error(const Trials *trials, const char *trial)
{
    return json_text_or(test_of(trials, trial), "error", "it was not run");
}

static Report *read_output(const Job *job, const char *trial, const char *output, const Wording *wording)
{
    g_autofree char *path = jobdir_trial_path(job->dir, trial, TRIAL_OUTPUTS, output);
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        die(OUTCOME_FAULT, "%s is missing: the testrun stage writes it", path);
    if (!file)
        die_error(error);
    size_t size = g_mapped_file_get_length(file);
    if ((gint64)size > megabytes(job->settings->limits.report_mb))
        die(OUTCOME_FAULT, "%s is over limits.report_mb, so the testrun stage did not write it", path);
    return page_read(output, size ? g_mapped_file_get_contents(file) : "", size, wording);
}

GPtrArray *trials_read(const Trials *trials, const char *trial, const Wording *wording)
{
    if (g_strcmp0(json_text(test_of(trials, trial), "status"), "passed") != 0)
        return NULL;
    const GPtrArray *outputs = trials->task->recipe->outputs;
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    for (guint i = 0; i < outputs->len; i++)
        g_ptr_array_add(reports, read_output(trials->job, trial, outputs->pdata[i], wording));
    return reports;
}

Reading *trials_reading(const Trials *trials, const char *trial)
{
    g_autoptr(GPtrArray) reports = trials_read(trials, trial, trials->new_wording);
    return reports ? reading_new(reports, trials->clock) : NULL;
}
