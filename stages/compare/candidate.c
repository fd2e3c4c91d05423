#include "stages/compare/candidate.h"

#include "core/base/text.h"
#include "core/job/gain.h"
#include "stages/compare/counts.h"

#define REMOVE_THE_LIMIT "remove the limit, and aggregate further if there are then too many rows."
#define GIVE_A_REASON                                                                                        \
    "while a finding is open, an edit that changes the results must say why, in \"changes_results\"."

/* What the checks have found so far. */
typedef struct {
    const Trials *trials;
    gboolean saw_rows;               /* in some comparison, the current version had rows to draw */
    const char *agreed_on;           /* the data on which the two versions were last compared */
    gboolean different;              /* a difference was rejected, so no further check is made */
    json_t *compared, *not_compared; /* the reply's lists of those names */
} Gate;

/* Whether the check compares the candidate with itself, with one of its limits lifted. */
static gboolean tests_a_limit(const PlanCheck *check)
{
    return check->kind == CHECK_UNCUT;
}

static gboolean is_edit(const Trials *trials)
{
    return trials->task->kind != REQUEST_CANDIDATE;
}

/* The seed is fixed, so what a script draws at random follows from the number and the order of its rows. */
static void mention_randomness(const Trials *trials, const PlanCheck *check, GString *text)
{
    int own = trials_result(trials, check->actual)->random_line,
        current = trials_result(trials, check->expected)->random_line;
    if (own || current)
        g_string_append_printf(text,
                               "\nline %d of the %s script draws at random, so other rows give another page. "
                               "Give it the same rows in the same order, or pick rows by a key instead",
                               own ? own : current, own || tests_a_limit(check) ? "new" : "current");
}

static void reject_difference(Gate *gate, const PlanCheck *check, const char *output, const Verdict *verdict)
{
    const Trials *trials = gate->trials;
    gboolean cut = tests_a_limit(check);
    Rules rules = rules_from(trials->job->settings);
    g_autoptr(Explanation) explanation =
        cut ? explain(verdict, &rules, output, "without the limit", "with it")
            : trials_explain(trials, verdict, output);
    const char *expected = verdict->reordered ? verdict->reordered : check->expected->name;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, cut ? "a limit in the %s cuts %s short\non %s" : "the %s changes %s\non %s",
                    is_edit(trials) ? "edit" : "candidate", output, check->actual->data);
    if (gate->agreed_on)
        g_string_append_printf(text, "; the two versions agree on %s", gate->agreed_on);
    if (cut)
        g_string_append_printf(text, "\n%s drops rows only there", check->expected->cut);
    mention_randomness(trials, check, text);
    g_string_append_printf(
        text, "%s\nboth reports are in the job's folder, under " JOB_TRIALS "/%s and " JOB_TRIALS "/%s",
        explanation->lines, expected, check->actual->name);
    Code code = is_edit(trials) ? CODE_RESULTS_CHANGED : cut ? CODE_LIMIT_TRUNCATES : explanation->code;
    json_t *reason = job_reject(trials->job, code, "%s", text->str);
    explanation_attach(explanation, output, reason);
    if (cut)
        json_put_text(job_hint(reason, REMOVE_THE_LIMIT), "pattern", "truncated");
    if (is_edit(trials))
        job_hint(reason, GIVE_A_REASON);
    json_object_set_new(reason, "trials",
                        json_pack("{ss ss}", "current", expected, "candidate", check->actual->name));
    gate->different = TRUE;
}

/* Adds a warning, unless that output already has one with this code. */
static void warn_once(const Trials *trials, Code code, const char *output, const PlanCheck *check,
                      const char *what)
{
    size_t i;
    json_t *warning;
    json_array_foreach (trials->job->warnings, i, warning)
        if (code_named(json_text(warning, "code")) == code &&
            g_strcmp0(json_text(warning, "output"), output) == 0)
            return;
    json_put_text(job_warn(trials->job, code, "in %s, %s\non %s", output, what, check->actual->data),
                  "output", output);
}

/* Warns of each difference that a rerun has excused. */
static void warn_of_excused(const Trials *trials, const PlanCheck *check, const char *output,
                            const Verdict *verdict)
{
    if (verdict->reordered)
        warn_once(
            trials, CODE_TIE, output, check,
            "the current version leaves an order or a tie to chance, and draws the candidate's page when "
            "its rows come in another order");
    if (verdict->rounding_ties)
        warn_once(trials, CODE_ROUNDING_TIE, output, check,
                  "a figure lies halfway between two printed ones, and float noise rounds it the other way");
    if (verdict->own_noise)
        warn_once(
            trials, CODE_UNSTABLE, output, check,
            "a number in the text differs, which the current version does not repeat on the same inputs "
            "either");
}

/* Notes data on which the two versions could not be compared. */
static void add_gap(Gate *gate, const char *data, const char *why)
{
    json_array_append_new(gate->not_compared,
                          json_pack("{ss+ so}", "what", "the reports on ", data, "why", json_from_text(why)));
}

/* When one of the pair wrote no report, it notes a gap and returns FALSE. */
static gboolean require_both_ran(Gate *gate, const PlanCheck *check)
{
    const Trials *trials = gate->trials;
    const Trial *trial = trials_passed(trials, check->expected) ? check->actual : check->expected;
    const TrialResult *result = trials_result(trials, trial);
    if (result->status == TRIAL_PASSED)
        return TRUE;
    g_autofree char *why = g_strdup_printf("the trial \"%s\" gave none: %s", trial->name, result->error);
    if (tests_a_limit(check))
        job_hint(job_reject(trials->job, CODE_LIMIT_TRUNCATES,
                            "%s may drop rows of %s, and cannot be shown to be harmless\n%s",
                            check->expected->cut, check->actual->data, why),
                 REMOVE_THE_LIMIT);
    add_gap(gate, trial->data, why);
    return FALSE;
}

static void compare_outputs(Gate *gate, const PlanCheck *check)
{
    const Trials *trials = gate->trials;
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        g_autoptr(Verdict) verdict = trials_verdict(trials, check->expected, check->actual, output);
        if (!tests_a_limit(check))
            json_array_append_new(gate->compared,
                                  counts_of_page(verdict->current, output, check->actual->data));
        if (verdict->differences->len)
            reject_difference(gate, check, output, verdict);
        else
            warn_of_excused(trials, check, output, verdict);
    }
    if (!tests_a_limit(check))
        gate->agreed_on = check->actual->data;
    gate->saw_rows |= trials_rows(trials, check->expected->name) > 0;
    if (check->on_target)
        json_put_text(trials->job->reply, "checked_on", check->actual->share < 1 ? "sample" : "whole_target");
}

/* Whether lifting the cut changes the values in the reports on the sample. If so, the cut drops rows there
 * too, and the candidate matched the current version with them dropped, as a "top 10" does. A trial that
 * failed shows nothing, and so does not excuse the cut. */
static gboolean is_cut_seen_on_sample(const Trials *trials, const PlanCheck *check)
{
    if (!check->sample || !trials_passed(trials, check->sample) ||
        !trials_passed(trials, check->sample_uncut))
        return FALSE;
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Verdict) verdict =
            trials_verdict(trials, check->sample_uncut, check->sample, outputs->pdata[i]);
        g_autoptr(Explanation) explanation =
            verdict->differences->len ? trials_explain(trials, verdict, outputs->pdata[i]) : NULL;
        if (explanation && explanation->code != CODE_PRESENTATION_DIFFERS)
            return TRUE;
    }
    return FALSE;
}

/* The current version fails under these parameter values, so they make a difference. A rewrite that gives the
 * same reports as under the default values must then be ignoring the parameter. */
static void check_parameter_is_used(Gate *gate, const PlanCheck *check)
{
    const Trials *trials = gate->trials;
    if (!check->unlike || trials_result(trials, check->expected)->status != TRIAL_FAILED ||
        !trials_passed(trials, check->actual))
        return;
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Verdict) verdict = trials_verdict(trials, check->unlike, check->actual, outputs->pdata[i]);
        if (verdict->differences->len)
            return;
    }
    job_hint(job_reject(trials->job, CODE_PARAMETER_IGNORED,
                        "the rewrite ignores a parameter: on %s it gives the reports of the default values, "
                        "and the current version does not",
                        check->actual->data),
             "use :name in the SQL, or PARAMETERS in the script, rather than the default.");
    gate->different = TRUE;
}

/* For a check that does not count, because the current version wrote no report on its data. */
static void note_no_reference(Gate *gate, const PlanCheck *check)
{
    check_parameter_is_used(gate, check);
    if (!check->unlike)
        job_warn(gate->trials->job, CODE_DATASET_NOT_CHECKED,
                 "the rewrite is not compared on %s, where the current version gave no report: %s",
                 check->actual->data, trials_result(gate->trials, check->expected)->error);
}

static gboolean must_agree(const Trials *trials, const PlanCheck *check)
{
    if (check->if_expected_runs)
        return TRUE;
    /* An edit that is too large for the target can never write a report there, so there is nothing to
     * compare. */
    if (check->actual->optional && trials_result(trials, check->actual)->status == TRIAL_SKIPPED)
        return FALSE;
    return check->kind == CHECK_AGREES ||
           (check->kind == CHECK_UNCUT && !is_cut_seen_on_sample(trials, check));
}

static void report_gaps(const Gate *gate)
{
    const Trials *trials = gate->trials;
    g_autoptr(GString) text =
        g_string_new("the two versions could not be compared everywhere, so they are not known to agree");
    size_t i;
    json_t *gap;
    json_array_foreach (gate->not_compared, i, gap)
        g_string_append_printf(text, "\n%s: %s", json_text(gap, "what"), json_text(gap, "why"));
    if (trials->job->settings->compare.require_match)
        job_hint(
            job_reject(trials->job, CODE_NOT_COMPARED, "%s", text->str),
            "if the current version no longer works, mend it first, with an edit that gives its reason in "
            "\"changes_results\".");
    else
        job_warn(trials->job, CODE_NOT_COMPARED, "%s", text->str);
}

static void check_faster(const Trials *trials)
{
    Gain gain;
    if (!gain_load(trials->job, &gain))
        return;
    json_object_set_new(trials->job->reply, "measured", gain_to_json(&gain));
    if (job_failed(trials->job) || !trials->task->reduce_time || gain_is_faster(&gain))
        return;
    job_hint(
        job_reject(
            trials->job, CODE_NOT_FASTER,
            "the candidate is for a slow analysis, but is not clearly faster: %.2f s against %.2f s\non %s\n"
            "  queries   v%d %.2f s   candidate %.2f s\n  script    v%d %.2f s   candidate %.2f s",
            cost_seconds(&gain.after), cost_seconds(&gain.before),
            plan_target_check(trials->plan)->actual->data, task_current_version(trials->task),
            gain.before.query_seconds, gain.after.query_seconds, task_current_version(trials->task),
            gain.before.script_seconds, gain.after.script_seconds),
        "queries and script together must save a quarter of the time, and a tenth of a second.");
}

static void make_check(Gate *gate, const PlanCheck *check)
{
    if (check->if_expected_runs && !trials_passed(gate->trials, check->expected))
        note_no_reference(gate, check);
    else if (must_agree(gate->trials, check) && require_both_ran(gate, check))
        compare_outputs(gate, check);
}

void judge_candidate(const Trials *trials)
{
    const Plan *plan = trials->plan;
    g_autoptr(json_t) compared = json_array(), not_compared = json_array();
    Gate *gate = &(Gate){.trials = trials, .compared = compared, .not_compared = not_compared};
    for (guint i = 0; i < plan->checks->len && !gate->different; i++)
        make_check(gate, plan_check(plan, i));
    if (plan->no_sample)
        add_gap(gate, "the target", plan->no_sample);
    /* In a screening pass the large tables are still to come, and they may have rows. */
    if (!gate->different && gate->agreed_on && !gate->saw_rows && !plan->screening)
        add_gap(gate, "any rows",
                "the current version's queries returned none on the tables that were tried");
    gboolean any = json_array_size(gate->compared) > 0, all = any && !json_array_size(gate->not_compared);
    if (!gate->different && !all)
        report_gaps(gate);
    json_t *reply = trials->job->reply;
    json_put(reply, "compared", gate->compared);
    json_put(reply, "not_compared", gate->not_compared);
    if (is_edit(trials)) {
        const char *reports = gate->different ? "different" : all ? "same" : "not_compared";
        json_object_set_new(reply, "difference",
                            json_pack("{ss ss*}", "reports", reports, "on", gate->agreed_on));
        return;
    }
    json_put_text(reply, "comparison",
                  gate->different ? "different"
                  : all           ? "matched"
                  : any           ? "partial"
                                  : "not_compared");
    check_faster(trials);
}
