#include "stages/testrun/reruns.h"

#include "report/judge/verdict.h"
#include "sandbox/variation.h"
#include "stages/testrun/outputs.h"

/* Makes the trial's reruns of one kind, unless they exist. A reordered rerun arranges its rows so as to draw
 * the same page as the trial `guide`. FALSE when the sandbox fails. */
static gboolean rerun(const Reruns *reruns, const Trial *trial, RerunKind kind, const Trial *guide)
{
    g_autofree char *first = g_strconcat(trial->name, "-", variation_ways(kind)[0], NULL);
    if (tested_has(reruns->recalled, trial->name) || tested_has(reruns->tested, first))
        return TRUE;
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (const char *const *way = variation_ways(kind); *way; way++) {
        g_autofree char *name = g_strconcat(trial->name, "-", *way, NULL);
        Attempt *attempt = attempt_new(reruns->job, reruns->task, trial, reruns->fetched, name, kind);
        g_autofree char *folder = jobdir_trial_path(reruns->job->dir, name, NULL, NULL);
        g_autoptr(GError) error = NULL;
        if (!dir_make(folder, &error))
            die_error(error);
        if (kind == RERUN_REORDERED) {
            g_autofree char *drawn = jobdir_trial_path(reruns->job->dir, guide->name, NULL, NULL);
            variation_reorder(attempt->script, *way, trial, trial_recipe(guide, reruns->task), drawn, folder);
        }
        if (kind == RERUN_NUDGED || kind == RERUN_SCALED)
            variation_of_numbers(attempt->script, *way, attempt->recipe);
        g_ptr_array_add(attempts, attempt);
        g_ptr_array_add(scripts, attempt->script);
    }
    gboolean ran = sandbox_run_for_job(reruns->sandbox, scripts, reruns->job);
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        job_remove_trial(reruns->job, attempt->name, VARIATION_GUIDES);
        if (ran)
            attempt_record(attempt, reruns->tested);
    }
    return ran;
}

static gboolean has_free_order(const Trial *trial)
{
    for (guint i = 0; i < trial->inputs->len; i++)
        if (((const PlanInput *)trial->inputs->pdata[i])->sort_keys)
            return TRUE;
    return FALSE;
}

/* Returns a bit for each kind of rerun that could excuse a difference between the check's two trials. The bit
 * for RERUN_REORDERED is set for any difference, so 0 means that the two agree. */
static unsigned find_wanted(const Reruns *reruns, const PlanCheck *check)
{
    unsigned wanted = 0;
    const GPtrArray *outputs = reruns->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        if (outputs_equal(reruns->job, check->expected->name, check->actual->name, outputs->pdata[i]))
            continue;
        g_autoptr(Verdict) verdict = verdict_of_trials(reruns->job, reruns->tested, check->expected->name,
                                                       check->actual->name, outputs->pdata[i]);
        for (RerunKind kind = RERUN_REPEATED; kind <= RERUN_NUDGED; kind++)
            wanted |= (unsigned)verdict_wants(verdict, kind) << kind;
    }
    return wanted;
}

/* Makes one kind of rerun after another, while they could excuse a difference. `agreed` says whether the two
 * trials then agree. If they do not, the request will be refused, and later checks need no reruns. */
static gboolean rerun_for_check(const Reruns *reruns, const PlanCheck *check, gboolean *agreed)
{
    static const RerunKind IN_TURN[] = {RERUN_REORDERED, RERUN_NUDGED, RERUN_REPEATED};
    unsigned wanted = find_wanted(reruns, check);
    for (size_t i = 0; i < G_N_ELEMENTS(IN_TURN); i++) {
        RerunKind kind = IN_TURN[i];
        if (!(wanted & 1U << kind) || (kind == RERUN_REORDERED && !has_free_order(check->expected)))
            continue;
        if (!rerun(reruns, kind == RERUN_NUDGED ? check->actual : check->expected, kind, check->actual))
            return FALSE;
        wanted = find_wanted(reruns, check);
    }
    *agreed = !wanted;
    return TRUE;
}

static gboolean passed(const Reruns *reruns, const Trial *trial)
{
    return trial && tested_find(reruns->tested, trial->name)->status == TRIAL_PASSED;
}

/* Whether both of the check's trials passed, and at least one of them ran in this pass. */
static gboolean needs_judging(const Reruns *reruns, const PlanCheck *check)
{
    return passed(reruns, check->expected) && passed(reruns, check->actual) &&
           !(tested_has(reruns->recalled, check->expected->name) &&
             tested_has(reruns->recalled, check->actual->name));
}

/* A cut is judged on two pairs of trials, and both get reruns. Otherwise a chance difference, such as the
 * order of a tie, could refuse a harmless cut on the whole tables or excuse a harmful one on the sample. */
static gboolean rerun_for_cut(const Reruns *reruns, const PlanCheck *check)
{
    const PlanCheck on_sample = {.actual = check->sample, .expected = check->sample_uncut};
    gboolean agreed;
    return (!needs_judging(reruns, &on_sample) || rerun_for_check(reruns, &on_sample, &agreed)) &&
           (!needs_judging(reruns, check) || rerun_for_check(reruns, check, &agreed));
}

gboolean reruns_make(const Reruns *reruns)
{
    const Trial *original = plan_first_in_role(reruns->plan, ROLE_ORIGINAL);
    if (passed(reruns, original) && tested_find(reruns->tested, original->name)->used_randomness &&
        !(rerun(reruns, original, RERUN_RESEEDED, NULL) && rerun(reruns, original, RERUN_SCALED, NULL)))
        return FALSE;
    gboolean agreed = TRUE;
    for (guint i = 0; i < reruns->plan->checks->len && agreed; i++) {
        const PlanCheck *check = plan_check(reruns->plan, i);
        if (check->kind == CHECK_AGREES && needs_judging(reruns, check) &&
            !rerun_for_check(reruns, check, &agreed))
            return FALSE;
        if (check->kind == CHECK_UNCUT && !rerun_for_cut(reruns, check))
            return FALSE;
    }
    return TRUE;
}
