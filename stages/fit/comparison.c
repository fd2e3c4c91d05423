#include "stages/fit/comparison.h"

#include "stages/fit/sample.h"
#include "stages/fit/uncut.h"

enum {
    MAX_OVERRUNS = 5
};

static void give_up(Fit *fit, const Data *whole, const char *why_not_whole, const char *why_no_sample)
{
    g_free(fit->plan->no_sample);
    fit->plan->no_sample =
        g_strdup_printf("the current version cannot run on all of %s: %s. Nor can it on a sample: %s",
                        whole->description, why_not_whole, why_no_sample);
}

static void add_sample_pair(Fit *fit, const Trial *actual, const Data *sample, const ComparisonNames *names,
                            gboolean on_target)
{
    Trial *on_sample = fit_add_trial(fit, names->sample, ROLE_COMPARED, fit->recipe, sample);
    Trial *reference = fit_add_trial(fit, names->sample_reference, ROLE_REFERENCE, fit->current, sample);
    reference->large = TRUE;
    plan_add_check(fit->plan, CHECK_RUNS, on_sample, reference);
    plan_add_check(fit->plan, CHECK_AGREES, on_sample, reference)->on_target = on_target;
    plan_uncut_trials(fit, actual, on_sample);
}

static void compare_on_sample(Fit *fit, const Trial *actual, const Data *whole, const ComparisonNames *names,
                              gboolean on_target, const Load *load)
{
    g_autofree char *why_none = NULL;
    g_autoptr(Data) sample = sample_draw(fit, load, &why_none);
    if (why_none) {
        give_up(fit, whole, load->excess, why_none);
        plan_uncut_trials(fit, actual, NULL);
    }
    if (!sample)
        return;
    job_hint(
        job_warn(fit->job, CODE_OVER_BUDGET,
                 "the versions are compared on %s, since the current one cannot run on all the rows: %s",
                 sample->description, load->excess),
        "a mistake that needs the whole table can pass. Larger limits.reference_* settings would show it.");
    add_sample_pair(fit, actual, sample, names, on_target);
}

void plan_comparison(Fit *fit, const Trial *actual, const Data *whole, const ComparisonNames *names,
                     gboolean on_target)
{
    g_auto(Overruns) overruns =
        overruns_load(fit->job, (const char *[]){names->reference, names->sample_reference, NULL});
    if (overruns.count >= MAX_OVERRUNS) {
        give_up(fit, whole, overruns.first, overruns.last);
        plan_uncut_trials(fit, actual, NULL);
        return;
    }
    g_auto(Load) load = load_measure(fit, whole, &overruns);
    if (job_failed(fit->job))
        return;
    if (on_target && load.counted)
        json_object_set_new(fit->job->record, "rows_before", json_integer((json_int_t)load.total));
    if (load.excess) {
        compare_on_sample(fit, actual, whole, names, on_target, &load);
        return;
    }
    Trial *reference = fit_add_trial(fit, names->reference, ROLE_REFERENCE, fit->current, whole);
    reference->large = whole->side == MAPPED_TABLES;
    plan_add_check(fit->plan, CHECK_AGREES, actual, reference)->on_target = on_target;
}
