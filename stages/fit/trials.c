#include "stages/fit/trials.h"

#include "stages/fit/sample.h"
#include "stages/fit/size.h"
#include "stages/fit/truncation.h"

/* The trial whose outputs are the job's. */
static Trial *add_result(Fit *fit, const char *name, const Data *data)
{
    Trial *trial = fit_add_trial(fit, name, fit->recipe, data);
    trial->total_rows = fit->task->reduce_rows ? fit->job->settings->limits.movement_rows : 0;
    fit->plan->result = g_strdup(name);
    check_size(fit, trial, data);
    return trial;
}

static void add_disturbed(Fit *fit, const Data *data)
{
    fit_add_trial(fit, TRIAL_ALTERED, fit->recipe, data)->rows = ROWS_ALTERED;
    fit_add_trial(fit, TRIAL_EMPTY, fit->recipe, data)->rows = ROWS_NONE;
}

static void add_references(Fit *fit, const Data *data)
{
    fit_add_trial(fit, TRIAL_REFERENCE, fit->current, data);
    fit_add_trial(fit, TRIAL_REPEAT, fit->current, data);
}

/* The target is sized before all else, since that is where most are refused, but `original` leads the plan.
 */
static void add_original(Fit *fit, const Data *data)
{
    GPtrArray *trials = fit->plan->trials;
    check_size(fit, fit_add_trial(fit, TRIAL_ORIGINAL, fit->recipe, data), data);
    g_ptr_array_insert(trials, 0, g_ptr_array_steal_index(trials, trials->len - 1));
    add_disturbed(fit, data);
}

static void record_rows_before(Fit *fit, const Sample *sample)
{
    if (sample->whole_rows >= 0)
        json_object_set_new(fit->job->record, "rows_before", json_integer(sample->whole_rows));
}

static void add_target_sample(Fit *fit, const Data *original, const Data *target)
{
    g_auto(Sample) sample = sample_draw(fit, MAPPED_TABLES);
    record_rows_before(fit, &sample);
    if (sample.data) {
        fit_add_trial(fit, TRIAL_SAMPLE, fit->recipe, sample.data);
        fit_add_trial(fit, TRIAL_SAMPLE_REFERENCE, fit->current, sample.data);
    }
    fit->plan->no_sample = g_strdup(sample.why);
    /* On a target that is compared whole, the comparison sees every limit at work. */
    if (!sample.data || sample.data->filters)
        check_truncation(fit, original, sample.data, target);
}

static void plan_recipe(Fit *fit, const Data *own, const Data *target)
{
    add_result(fit, target ? TRIAL_TARGET : TRIAL_ORIGINAL, target ? target : own);
    if (!target)
        add_disturbed(fit, own);
    else if (!job_failed(fit->job))
        add_original(fit, own);
}

static void plan_candidate(Fit *fit, const Data *own, const Data *target)
{
    if (target)
        add_result(fit, TRIAL_TARGET, target);
    if (job_failed(fit->job))
        return;
    /* If the current version fails on its own tables, fetch says so. */
    g_auto(Sample) outgrown = sample_draw(fit, OWN_TABLES);
    const Data *original = outgrown.data ? outgrown.data : own;
    if (job_failed(fit->job))
        return;
    if (!target && !original->filters) {
        plan_recipe(fit, own, NULL);
        add_references(fit, own);
        return;
    }
    if (!target)
        add_result(fit, TRIAL_TARGET, own);
    if (!job_failed(fit->job))
        add_original(fit, original);
    if (job_failed(fit->job))
        return;
    add_references(fit, original);
    if (target) {
        add_target_sample(fit, original, target);
        return;
    }
    record_rows_before(fit, &outgrown);
    check_truncation(fit, original, NULL, own);
}

void plan_trials(Fit *fit)
{
    g_autoptr(Data) own = data_new(fit->recipe, OWN_TABLES);
    g_autoptr(Data) mapped = data_new(fit->recipe, MAPPED_TABLES);
    if (fit->task->kind == REQUEST_RUN) {
        add_result(fit, TRIAL_RUN, mapped);
        return;
    }
    check_queries_run(fit, own);
    if (!job_failed(fit->job))
        (fit->current ? plan_candidate : plan_recipe)(fit, own,
                                                      json_object_size(fit->task->tables) ? mapped : NULL);
}
