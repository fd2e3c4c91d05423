#include "stages/fit/trials.h"

#include "core/job/passes.h"
#include "core/request/dataset.h"
#include "stages/fit/comparison.h"
#include "stages/fit/elsewhere.h"
#include "stages/fit/queries.h"

static const ComparisonNames ON_ORIGINAL = {"reference", "original-sample", "original-sample-reference"},
                             ON_TARGET = {"target-reference", "sample", "sample-reference"},
                             ON_TABLES = {"tables-reference", "tables-sample", "tables-sample-reference"};

Plan *plan_screened(const Job *job)
{
    if (!passes_screened(job))
        return plan_new();
    Plan *plan = plan_load(job);
    for (guint i = 0; i < plan->trials->len; i++)
        ((Trial *)plan->trials->pdata[i])->screened |= plan->screening;
    for (guint i = plan->checks->len; i-- > 0;)
        if (!plan_check(plan, i)->actual->screened)
            g_array_remove_index(plan->checks, i);
    for (guint i = plan->trials->len; i-- > 0;)
        if (!((const Trial *)plan->trials->pdata[i])->screened)
            g_ptr_array_remove_index(plan->trials, i);
    plan->screening = FALSE;
    json_array_clear(plan->relations);
    json_object_clear(plan->elsewhere);
    g_clear_pointer(&plan->casts, g_free);
    return plan;
}

/* Whether the fit has a table map or a dataset, and so may read other rows than the recipe's own tables
 * give. */
static gboolean has_map(const Fit *fit)
{
    return fit && (fit->dataset || json_object_size(fit->tables) > 0);
}

static void set_result(Plan *plan, const Trial *trial)
{
    g_free(plan->result);
    plan->result = g_strdup(trial->name);
}

/* Adds a trial of the new recipe, and a check that it runs. */
static Trial *add_new(Fit *fit, const char *name, TrialRole role, const Data *data)
{
    Trial *trial = fit_add_trial(fit, name, role, fit->recipe, data);
    plan_add_check(fit->plan, CHECK_RUNS, trial, NULL);
    check_queries_plan(fit, data, trial);
    return trial;
}

static void limit_movement(const Fit *fit, Trial *trial)
{
    trial->total_rows = fit->task->reduce_rows ? fit->job->settings->limits.movement_rows : 0;
}

static void plan_own_tables(Fit *fit, const Fit *target)
{
    g_autoptr(Data) own = data_new(fit, OWN_TABLES);
    check_queries_run(fit, own);
    if (job_failed(fit->job))
        return;
    Trial *original = add_new(fit, "original", ROLE_ORIGINAL, own);
    set_result(fit->plan, original);
    fit_add_trial(fit, "altered", ROLE_ALTERED, fit->recipe, own);
    fit_add_trial(fit, "empty", ROLE_EMPTY, fit->recipe, own);
    if (!has_map(target))
        limit_movement(fit, original);
    if (target && !job_failed(fit->job))
        plan_comparison(fit, original, own, &ON_ORIGINAL, !has_map(target));
}

static void plan_target(Fit *fit, gboolean is_result)
{
    g_autoptr(Data) whole = data_new(fit, MAPPED_TABLES);
    Trial *trial = add_new(fit, "target", ROLE_TARGET, whole);
    limit_movement(fit, trial);
    /* Unlike a candidate, an edit does not have to stay within the limits on the tables of an open
     * finding. */
    trial->optional = !is_result && fit->task->kind != REQUEST_CANDIDATE;
    if (is_result)
        set_result(fit->plan, trial);
    if (fit->task->keeps_results && !job_failed(fit->job))
        plan_comparison(fit, trial, whole, &ON_TARGET, TRUE);
}

/* Plans a trial on the new version's `tables`, for when those differ from its target. */
static void plan_default_tables(Fit *fit)
{
    g_autoptr(Data) whole = data_new(fit, MAPPED_TABLES);
    Trial *trial = add_new(fit, "tables", ROLE_TARGET, whole);
    set_result(fit->plan, trial);
    if (has_map(fit) && !job_failed(fit->job))
        plan_comparison(fit, trial, whole, &ON_TABLES, FALSE);
}

/* Plans a trial of the current version, to show what an edit changes. It is optional, because the edit may be
 * the repair of a version that no longer runs. */
static void plan_difference(Fit *fit)
{
    g_autoptr(Data) whole = data_new(fit, MAPPED_TABLES);
    Trial *reference = fit_add_trial(fit, "reference", ROLE_COMPARED, fit->current, whole);
    reference->optional = TRUE;
    plan_add_check(fit->plan, CHECK_SHOWS, plan_trial(fit->plan, fit->plan->result), reference);
}

static void plan_rewrite(Fit *fit, Fit *target)
{
    if (!has_map(fit) && !has_map(target))
        return;
    fit->plan->screening = passes_screening(fit->job);
    if (fit->plan->screening) {
        g_autoptr(Data) whole = data_new(target, MAPPED_TABLES);
        check_queries_plan(target, whole, NULL);
        return;
    }
    if (has_map(target))
        plan_target(target, target == fit);
    if (target != fit && !job_failed(fit->job))
        plan_default_tables(fit);
}

void plan_trials(Fit *fit, Fit *target)
{
    if (fit->task->kind == REQUEST_RUN) {
        /* Tables in another database may have the same names as ours, so messages name the dataset
         * instead. */
        Dataset dataset = dataset_read(fit->task->dataset);
        fit->dataset = dataset.database ? dataset.name : NULL;
        g_autoptr(Data) whole = data_new(fit, MAPPED_TABLES);
        set_result(fit->plan, add_new(fit, "run", ROLE_TARGET, whole));
        return;
    }
    if (!fit->plan->trials->len)
        plan_own_tables(fit, target);
    if (job_failed(fit->job))
        return;
    if (target) {
        plan_rewrite(fit, target);
        if (!fit->plan->screening && !job_failed(fit->job)) {
            plan_other_values(fit);
            plan_other_datasets(fit);
            plan_other_tables(fit);
        }
        return;
    }
    if (has_map(fit))
        plan_target(fit, TRUE);
    if (fit->current)
        plan_difference(fit);
}
