#include "stages/compare/candidate.h"

#include "core/base/text.h"
#include "core/job/gain.h"
#include "report/document/markup.h"
#include "report/explain/explain.h"

#define REMOVE_THE_LIMIT "remove the limit, and aggregate further if there are then too many rows."
#define GIVE_A_REASON                                                                                        \
    "while a finding is open, an edit that changes the results must say why, in \"changes_results\"."

typedef struct {
    Job *job;
    const Task *task;
    const Plan *plan;
    const Tested *tested;
    const Trials *trials;
    gboolean saw_rows;     /* in some comparison, the current version had rows to draw */
    const char *agreed_on; /* the data of the last check, which passed */
    gboolean different;
    json_t *compared, *not_compared;
} Gate;

/* The candidate against itself without its limits. */
static gboolean tests_a_limit(const PlanCheck *check)
{
    return check->kind == CHECK_UNCUT;
}

static gboolean is_edit(const Gate *gate)
{
    return gate->task->kind != REQUEST_CANDIDATE;
}

static gboolean passed(const Gate *gate, const Trial *trial)
{
    return tested_find(gate->tested, trial->name)->status == TRIAL_PASSED;
}

static Explanation *explain_versions(const Gate *gate, const Verdict *verdict, const char *output)
{
    Rules rules = rules_from(gate->job->settings);
    g_autofree char *version = g_strdup_printf("v%d", gate->task->version);
    return explain(verdict, &rules, output, version, is_edit(gate) ? "edit" : "candidate");
}

/* The seed is fixed, so what a script draws at random follows from the number and the order of its rows. */
static void mention_chance(const Gate *gate, const PlanCheck *check, GString *text)
{
    int own = tested_find(gate->tested, check->actual->name)->random_line,
        current = tested_find(gate->tested, check->expected->name)->random_line;
    if (own || current)
        g_string_append_printf(text,
                               "\nline %d of the %s script draws at random, so other rows give another page. "
                               "Give it the same rows in the same order, or pick rows by a key instead",
                               own ? own : current, own || tests_a_limit(check) ? "new" : "current");
}

static void reject(Gate *gate, const PlanCheck *check, const char *output, const Verdict *verdict)
{
    gboolean cut = tests_a_limit(check);
    Rules rules = rules_from(gate->job->settings);
    g_autoptr(Explanation) explanation =
        cut ? explain(verdict, &rules, output, "without the limit", "with it")
            : explain_versions(gate, verdict, output);
    const char *expected = verdict->reordered ? verdict->reordered : check->expected->name;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, cut ? "a limit in the %s cuts %s short\non %s" : "the %s changes %s\non %s",
                    is_edit(gate) ? "edit" : "candidate", output, check->actual->data);
    if (gate->agreed_on)
        g_string_append_printf(text, "; the two versions agree on %s", gate->agreed_on);
    if (cut)
        g_string_append_printf(text, "\n%s drops rows only there", check->expected->cut);
    mention_chance(gate, check, text);
    g_string_append_printf(
        text, "%s\nboth reports are in the job's folder, under " JOB_TRIALS "/%s and " JOB_TRIALS "/%s",
        explanation->lines, expected, check->actual->name);
    Code code = is_edit(gate) ? CODE_RESULTS_CHANGED : cut ? CODE_LIMIT_TRUNCATES : explanation->code;
    json_t *reason = job_reject(gate->job, code, "%s", text->str);
    explanation_attach(explanation, output, reason);
    if (cut)
        json_put_text(job_hint(reason, REMOVE_THE_LIMIT), "pattern", "truncated");
    if (is_edit(gate))
        job_hint(reason, GIVE_A_REASON);
    json_object_set_new(reason, "trials",
                        json_pack("{ss ss}", "current", expected, "candidate", check->actual->name));
    gate->different = TRUE;
}

/* Once for each output. */
static void warn(Gate *gate, Code code, const char *output, const PlanCheck *check, const char *what)
{
    size_t i;
    json_t *warning;
    json_array_foreach (gate->job->warnings, i, warning)
        if (code_named(json_text(warning, "code")) == code &&
            g_strcmp0(json_text(warning, "output"), output) == 0)
            return;
    json_put_text(job_warn(gate->job, code, "in %s, %s\non %s", output, what, check->actual->data), "output",
                  output);
}

static void warn_of_excuses(Gate *gate, const PlanCheck *check, const char *output, const Verdict *verdict)
{
    if (verdict->reordered)
        warn(gate, CODE_TIE, output, check,
             "the current version leaves an order or a tie to chance, and draws the candidate's page when "
             "its rows come in another order");
    if (verdict->rounding_ties)
        warn(gate, CODE_ROUNDING_TIE, output, check,
             "a figure lies halfway between two printed ones, and float noise rounds it the other way");
    if (verdict->own_noise)
        warn(gate, CODE_UNSTABLE, output, check,
             "a number in the text differs, which the current version does not repeat on the same inputs "
             "either");
}

static size_t count_values(const json_t *value)
{
    size_t count = json_is_number(value) || json_is_string(value), i;
    const char *key;
    json_t *child;
    json_array_foreach (value, i, child)
        count += count_values(child);
    json_object_foreach ((json_t *)value, key, child)
        count += json_is_array(child) || json_is_object(child) ? count_values(child) : 0;
    return count;
}

/* All of the page is compared. These counts only say how much there was. */
static json_t *describe_page(const Document *page, const char *output, const char *data)
{
    json_int_t tables = 0, values = 0, text_values = 0, depth = 0;
    for (guint i = 0; i < page->figures->len; i++)
        values += (json_int_t)count_values(document_figure(page, i)->traces);
    for (guint i = 0; i < page->tokens->len; i++) {
        const Token *token = document_token(page, i);
        gboolean starts = token->kind == TOKEN_START_TAG;
        tables += starts && tag_is(token, "table");
        depth += tag_is(token, "table") ? (starts ? 1 : -1) : 0;
        values += starts && tag_is(token, "td");
        for (const char *at = token->text, *end = at + token->length;
             token->kind == TOKEN_TEXT && depth <= 0 && at < end; at++)
            if (g_ascii_isdigit(*at)) {
                text_values++;
                at += printed_read(at, end).length;
            }
    }
    return json_pack("{ss ss sI sI sI sI}", "output", output, "data", data, "charts",
                     (json_int_t)page->figures->len, "tables", tables, "values", values, "text_values",
                     text_values);
}

static void add_gap(Gate *gate, const char *data, const char *why)
{
    json_array_append_new(gate->not_compared,
                          json_pack("{ss+ so}", "what", "the reports on ", data, "why", json_from_text(why)));
}

static gboolean both_ran(Gate *gate, const PlanCheck *check)
{
    const Trial *trial = passed(gate, check->expected) ? check->actual : check->expected;
    const TrialResult *result = tested_find(gate->tested, trial->name);
    if (result->status == TRIAL_PASSED)
        return TRUE;
    g_autofree char *why = g_strdup_printf("the trial \"%s\" gave none: %s", trial->name, result->error);
    if (tests_a_limit(check))
        job_hint(job_reject(gate->job, CODE_LIMIT_TRUNCATES,
                            "%s may drop rows of %s, and cannot be shown to be harmless\n%s",
                            check->expected->cut, check->actual->data, why),
                 REMOVE_THE_LIMIT);
    add_gap(gate, trial->data, why);
    return FALSE;
}

static void hold(Gate *gate, const PlanCheck *check)
{
    const GPtrArray *outputs = gate->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        const char *output = outputs->pdata[i];
        g_autoptr(Verdict) verdict =
            verdict_of_trials(gate->job, gate->tested, check->expected->name, check->actual->name, output);
        if (!tests_a_limit(check))
            json_array_append_new(gate->compared,
                                  describe_page(verdict->current, output, check->actual->data));
        if (verdict->differences->len)
            reject(gate, check, output, verdict);
        else
            warn_of_excuses(gate, check, output, verdict);
    }
    if (!tests_a_limit(check))
        gate->agreed_on = check->actual->data;
    gate->saw_rows |= trials_rows(gate->trials, check->expected->name) > 0;
    if (check->on_target)
        json_put_text(gate->job->reply, "checked_on", check->actual->share < 1 ? "sample" : "whole_target");
}

/* Whether lifting the cut changes what the reports on the sample say, which agree with the current version's.
 */
static gboolean is_seen_at_work(const Gate *gate, const PlanCheck *check)
{
    if (!check->sample || !passed(gate, check->sample) || !passed(gate, check->sample_uncut))
        return FALSE;
    const GPtrArray *outputs = gate->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Verdict) verdict = verdict_of_trials(gate->job, gate->tested, check->sample_uncut->name,
                                                       check->sample->name, outputs->pdata[i]);
        g_autoptr(Explanation) explanation =
            verdict->differences->len ? explain_versions(gate, verdict, outputs->pdata[i]) : NULL;
        if (explanation && explanation->code != CODE_PRESENTATION_DIFFERS)
            return TRUE;
    }
    return FALSE;
}

/* The values matter, since the current version fails under them. So the usual reports cannot be right. */
static void check_values_matter(Gate *gate, const PlanCheck *check)
{
    if (!check->unlike || tested_find(gate->tested, check->expected->name)->status != TRIAL_FAILED ||
        !passed(gate, check->actual))
        return;
    const GPtrArray *outputs = gate->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Verdict) verdict = verdict_of_trials(gate->job, gate->tested, check->unlike->name,
                                                       check->actual->name, outputs->pdata[i]);
        if (verdict->differences->len)
            return;
    }
    job_hint(job_reject(gate->job, CODE_PARAMETER_IGNORED,
                        "the rewrite ignores a parameter: on %s it gives the reports of the default values, "
                        "and the current version does not",
                        check->actual->data),
             "use :name in the SQL, or PARAMETERS in the script, rather than the default.");
    gate->different = TRUE;
}

static void pass_over(Gate *gate, const PlanCheck *check)
{
    check_values_matter(gate, check);
    if (!check->unlike)
        job_warn(gate->job, CODE_DATASET_NOT_CHECKED,
                 "the rewrite is not compared on %s, where the current version gave no report: %s",
                 check->actual->data, tested_find(gate->tested, check->expected->name)->error);
}

static gboolean applies(const Gate *gate, const PlanCheck *check)
{
    if (check->if_expected_runs)
        return TRUE;
    /* An edit that is too large for the target writes no report there, right or wrong. */
    if (check->actual->optional && tested_find(gate->tested, check->actual->name)->status == TRIAL_SKIPPED)
        return FALSE;
    return check->kind == CHECK_AGREES || (check->kind == CHECK_UNCUT && !is_seen_at_work(gate, check));
}

static void report_gaps(const Gate *gate)
{
    g_autoptr(GString) text =
        g_string_new("the two versions could not be compared everywhere, so they are not known to agree");
    size_t i;
    json_t *gap;
    json_array_foreach (gate->not_compared, i, gap)
        g_string_append_printf(text, "\n%s: %s", json_text(gap, "what"), json_text(gap, "why"));
    if (gate->job->settings->compare.require_match)
        job_hint(
            job_reject(gate->job, CODE_NOT_COMPARED, "%s", text->str),
            "if the current version no longer works, mend it first, with an edit that gives its reason in "
            "\"changes_results\".");
    else
        job_warn(gate->job, CODE_NOT_COMPARED, "%s", text->str);
}

static void weigh_gain(const Gate *gate)
{
    Gain gain;
    if (!gain_load(gate->job, &gain))
        return;
    json_object_set_new(gate->job->reply, "measured", gain_to_json(&gain));
    if (job_failed(gate->job) || !gate->task->reduce_time || gain_is_faster(&gain))
        return;
    job_hint(
        job_reject(
            gate->job, CODE_NOT_FASTER,
            "the candidate is for a slow analysis, but is not clearly faster: %.2f s against %.2f s\non %s\n"
            "  queries   v%d %.2f s   candidate %.2f s\n  script    v%d %.2f s   candidate %.2f s",
            cost_seconds(&gain.after), cost_seconds(&gain.before),
            plan_target_check(gate->plan)->actual->data, gate->task->version, gain.before.query_seconds,
            gain.after.query_seconds, gate->task->version, gain.before.script_seconds,
            gain.after.script_seconds),
        "queries and script together must save a quarter of the time, and a tenth of a second.");
}

static void keep_results(Gate *gate)
{
    const Plan *plan = gate->plan;
    for (guint i = 0; i < plan->checks->len && !gate->different; i++)
        if (plan_check(plan, i)->if_expected_runs && !passed(gate, plan_check(plan, i)->expected))
            pass_over(gate, plan_check(plan, i));
        else if (applies(gate, plan_check(plan, i)) && both_ran(gate, plan_check(plan, i)))
            hold(gate, plan_check(plan, i));
    if (plan->no_sample)
        add_gap(gate, "the target", plan->no_sample);
    /* In a screening pass the large tables are still to come, and they may have rows. */
    if (!gate->different && gate->agreed_on && !gate->saw_rows && !plan->screening)
        add_gap(gate, "any rows",
                "the current version's queries returned none on the tables that were tried");
    gboolean any = json_array_size(gate->compared) > 0, all = any && !json_array_size(gate->not_compared);
    if (!gate->different && !all)
        report_gaps(gate);
    json_t *reply = gate->job->reply;
    json_put(reply, "compared", gate->compared);
    json_put(reply, "not_compared", gate->not_compared);
    if (is_edit(gate)) {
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
    weigh_gain(gate);
}

static gboolean has_output(const Recipe *recipe, const char *output)
{
    return g_ptr_array_find_with_equal_func(recipe->outputs, output, g_str_equal, NULL);
}

static void list_lone_outputs(json_t *changes, const Recipe *recipe, const Recipe *other, const char *verb)
{
    for (guint i = 0; i < recipe->outputs->len; i++) {
        const char *output = recipe->outputs->pdata[i];
        if (has_output(other, output))
            continue;
        g_autofree char *message = g_strdup_printf("the edit %s %s", verb, output);
        json_t *change = code_note(CODE_PART_DIFFERS, AS_REASON, message);
        json_put_text(change, "output", output);
        json_array_append_new(changes, change);
    }
}

/* Each change has the form of a reason. */
static json_t *list_changes(const Gate *gate, const PlanCheck *check)
{
    const Recipe *recipe = gate->task->recipe, *current = gate->task->current;
    json_t *changes = json_array();
    list_lone_outputs(changes, recipe, current, "adds");
    list_lone_outputs(changes, current, recipe, "drops");
    for (guint i = 0; i < recipe->outputs->len; i++) {
        const char *output = recipe->outputs->pdata[i];
        if (!has_output(current, output))
            continue;
        g_autoptr(Verdict) verdict =
            verdict_of_trials(gate->job, gate->tested, check->expected->name, check->actual->name, output);
        if (!verdict->differences->len)
            continue;
        g_autoptr(Explanation) explanation = explain_versions(gate, verdict, output);
        g_autofree char *message = g_strdup_printf("the edit changes %s%s", output, explanation->lines);
        json_t *change = code_note(explanation->code, AS_REASON, message);
        explanation_attach(explanation, output, change);
        json_object_del(change, "hint");
        json_array_append_new(changes, change);
    }
    return changes;
}

static void show_difference(const Gate *gate, const PlanCheck *check)
{
    const TrialResult *current = tested_find(gate->tested, check->expected->name);
    json_auto_t *changes = current->status == TRIAL_PASSED ? list_changes(gate, check) : NULL;
    json_t *difference = json_pack("{ss ss}", "reports",
                                   !changes                   ? "not_compared"
                                   : json_array_size(changes) ? "different"
                                                              : "same",
                                   "on", check->actual->data);
    json_put(difference, "changes", changes);
    json_put_text(difference, "why", changes ? NULL : current->error);
    json_object_set_new(gate->job->reply, "difference", difference);
}

void judge_candidate(const Trials *trials)
{
    const Task *task = trials->task;
    const Plan *plan = trials->plan;
    g_autoptr(json_t) compared = json_array(), not_compared = json_array();
    Gate gate = {.job = trials->job,
                 .task = task,
                 .plan = plan,
                 .tested = trials->tested,
                 .trials = trials,
                 .compared = compared,
                 .not_compared = not_compared};
    if (task->keeps_results)
        keep_results(&gate);
    for (guint i = 0; i < plan->checks->len; i++)
        if (plan_check(plan, i)->kind == CHECK_SHOWS)
            show_difference(&gate, plan_check(plan, i));
}
