#include "stages/testrun/reruns.h"

#include <unistd.h>

#include "report/judge/verdict.h"
#include "stages/testrun/outputs.h"

/* A folder in the rerun's own, which is removed once it has run. */
#define GUIDES "guides"

/* What python/variations.py does in each rerun of a kind. */
static const char *const WAYS[RERUN_KINDS][4] = {
    [RERUN_REPEATED] = {"again"},    [RERUN_REORDERED] = {"like-inputs", "like-page", "against-page"},
    [RERUN_NUDGED] = {"up", "down"}, [RERUN_RESEEDED] = {"reseeded"},
    [RERUN_SCALED] = {"scaled"},
};

/* Shows the script's jail a file of the candidate's trial, under a name that no input can have. */
static void add_guide(Attempt *attempt, const Trial *guide, const char *part, const char *filename)
{
    g_autofree char *name = g_strconcat(".", filename, NULL);
    g_autofree char *from = jobdir_trial_path(attempt->job->dir, guide->name, part, filename);
    g_autofree char *folder = jobdir_trial_path(attempt->job->dir, attempt->name, GUIDES, NULL);
    char *to = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!dir_make(folder, &error) || !tree_remove(to, &error) ||
        (link(from, to) != 0 && !file_fail(&error, "write", to)))
        die_error(error);
    g_ptr_array_add(attempt->script->inputs, to);
}

static void steer(Attempt *attempt, const Trial *guide, const char *way)
{
    json_t *sort_keys = json_object();
    for (guint i = 0; i < attempt->trial->inputs->len; i++) {
        const PlanInput *input = attempt->trial->inputs->pdata[i];
        if (input->sort_keys)
            json_object_set(sort_keys, input->filename, input->sort_keys);
    }
    for (guint i = 0; i < guide->inputs->len; i++)
        add_guide(attempt, guide, TRIAL_INPUTS, ((const PlanInput *)guide->inputs->pdata[i])->filename);
    for (guint i = 0; i < attempt->recipe->outputs->len; i++)
        add_guide(attempt, guide, TRIAL_OUTPUTS, attempt->recipe->outputs->pdata[i]);
    json_object_set_new(
        attempt->script->task, "variation",
        json_pack("{ss so ss}", "way", way, "sort_keys", sort_keys, "script", attempt->recipe->script));
}

static void vary_numbers(Attempt *attempt, const char *way)
{
    json_t *queries = json_object();
    for (guint i = 0; i < attempt->recipe->inputs->len; i++) {
        const RecipeInput *input = attempt->recipe->inputs->pdata[i];
        json_put_text(queries, input->filename, input->sql);
    }
    json_object_set_new(attempt->script->task, "variation", json_pack("{ss so}", "way", way, "sql", queries));
}

/* `guide` is the trial whose page a reordered rerun tries to draw. */
static gboolean rerun(const Reruns *reruns, const Trial *trial, RerunKind kind, const Trial *guide)
{
    g_autofree char *first = g_strconcat(trial->name, "-", WAYS[kind][0], NULL);
    if (tested_has(reruns->recalled, trial->name) || tested_has(reruns->tested, first))
        return TRUE;
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (const char *const *way = WAYS[kind]; *way; way++) {
        g_autofree char *name = g_strconcat(trial->name, "-", *way, NULL);
        Attempt *attempt = attempt_new(reruns->job, reruns->task, trial, reruns->fetched, name, kind);
        g_autofree char *folder = jobdir_trial_path(reruns->job->dir, name, NULL, NULL);
        g_autoptr(GError) error = NULL;
        if (!dir_make(folder, &error))
            die_error(error);
        if (kind == RERUN_REORDERED)
            steer(attempt, guide, *way);
        if (kind == RERUN_NUDGED || kind == RERUN_SCALED)
            vary_numbers(attempt, *way);
        g_ptr_array_add(attempts, attempt);
        g_ptr_array_add(scripts, attempt->script);
    }
    gboolean ran = sandbox_run_for_job(reruns->sandbox, scripts, reruns->job);
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        g_autofree char *guides = jobdir_trial_path(reruns->job->dir, attempt->name, GUIDES, NULL);
        g_autoptr(GError) error = NULL;
        if (!tree_remove(guides, &error))
            die_error(error);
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

/* A bit for each kind of rerun that could excuse a difference. RERUN_REORDERED's is set for any difference.
 */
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

/* Sets `agreed` unless the trials still differ, in which case no later check can change the verdict. */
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

static gboolean is_open(const Reruns *reruns, const PlanCheck *check)
{
    return passed(reruns, check->expected) && passed(reruns, check->actual) &&
           !(tested_has(reruns->recalled, check->expected->name) &&
             tested_has(reruns->recalled, check->actual->name));
}

/* Chance must neither convict a cut on the whole tables nor clear it on the sample. */
static gboolean rerun_for_cut(const Reruns *reruns, const PlanCheck *check)
{
    const PlanCheck on_sample = {.actual = check->sample, .expected = check->sample_uncut};
    gboolean agreed;
    return (!is_open(reruns, &on_sample) || rerun_for_check(reruns, &on_sample, &agreed)) &&
           (!is_open(reruns, check) || rerun_for_check(reruns, check, &agreed));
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
        if (check->kind == CHECK_AGREES && is_open(reruns, check) && !rerun_for_check(reruns, check, &agreed))
            return FALSE;
        if (check->kind == CHECK_UNCUT && !rerun_for_cut(reruns, check))
            return FALSE;
    }
    return TRUE;
}
