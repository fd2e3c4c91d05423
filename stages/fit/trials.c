#include "stages/fit/trials.h"

#include "stages/fit/sample.h"
#include "stages/fit/size.h"
#include "stages/fit/truncation.h"

/* The trial whose outputs are the job's. */
static Trial *add_result(Fit *fit, const char *name, TrialRole role, const Data *data)
{
    Trial *trial = fit_add_trial(fit, name, role, fit->recipe, data);
    trial->total_rows = fit->task->reduce_rows ? fit->job->settings->limits.movement_rows : 0;
    plan_add_check(fit->plan, CHECK_RUNS, trial, NULL);
    fit->plan->result = g_strdup(name);
    check_size(fit, trial, data);
    return trial;
}

static void add_disturbed(Fit *fit, const Data *data)
{
    fit_add_trial(fit, "altered", ROLE_ALTERED, fit->recipe, data);
    fit_add_trial(fit, "empty", ROLE_EMPTY, fit->recipe, data);
}

static void add_reference(Fit *fit, const Data *data)
{
    plan_add_check(fit->plan, CHECK_AGREES, plan_first_in_role(fit->plan, ROLE_ORIGINAL),
                   fit_add_trial(fit, "reference", ROLE_COMPARED, fit->current, data));
}

/* The target is sized before all else, since that is where most are refused, but `original` leads the plan.
 */
static void add_original(Fit *fit, const Data *data)
{
    GPtrArray *trials = fit->plan->trials;
    Trial *original = fit_add_trial(fit, "original", ROLE_ORIGINAL, fit->recipe, data);
    check_size(fit, original, data);
    g_array_prepend_vals(fit->plan->checks, &(PlanCheck){.kind = CHECK_RUNS, .actual = original}, 1);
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
        const Trial *actual = fit_add_trial(fit, "sample", ROLE_SAMPLE, fit->recipe, sample.data);
        const Trial *expected =
            fit_add_trial(fit, "sample-reference", ROLE_SAMPLE, fit->current, sample.data);
        plan_add_check(fit->plan, CHECK_RUNS, actual, expected);
        plan_add_check(fit->plan, CHECK_AGREES, actual, expected);
    }
    fit->plan->no_sample = g_strdup(sample.why);
    /* On a target that is compared whole, the comparison sees every limit at work. */
    if (!sample.data || sample.data->filters)
        check_truncation(fit, original, sample.data, target);
}

static void plan_recipe(Fit *fit, const Data *own, const Data *target)
{
    add_result(fit, target ? "target" : "original", target ? ROLE_TARGET : ROLE_ORIGINAL,
               target ? target : own);
    if (!target)
        add_disturbed(fit, own);
    else if (!job_failed(fit->job))
        add_original(fit, own);
}

static void plan_candidate(Fit *fit, const Data *own, const Data *target)
{
    if (target)
        add_result(fit, "target", ROLE_TARGET, target);
    if (job_failed(fit->job))
        return;
    /* If the current version fails on its own tables, fetch says so. */
    g_auto(Sample) outgrown = sample_draw(fit, OWN_TABLES);
    const Data *original = outgrown.data ? outgrown.data : own;
    if (job_failed(fit->job))
        return;
    if (!target && !original->filters) {
        plan_recipe(fit, own, NULL);
        add_reference(fit, own);
        return;
    }
    if (!target)
        add_result(fit, "target", ROLE_TARGET, own);
    if (!job_failed(fit->job))
        add_original(fit, original);
    if (job_failed(fit->job))
        return;
    add_reference(fit, original);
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
        add_result(fit, "run", ROLE_TARGET, mapped);
        return;
    }
    check_queries_run(fit, own);
    if (!job_failed(fit->job))
        (fit->current ? plan_candidate : plan_recipe)(fit, own,
                                                      json_object_size(fit->task->tables) ? mapped : NULL);
}
