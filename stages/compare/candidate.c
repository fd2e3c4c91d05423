#include "stages/compare/candidate.h"

#include "core/base/text.h"
#include "report/document/markup.h"
#include "report/explain/explain.h"

#define REMOVE_THE_LIMIT "remove the limit, and aggregate further if there are then too many rows."

typedef struct {
    Job *job;
    const Task *task;
    const Plan *plan;
    const Tested *tested;
    const char *agreed_on; /* the data of the last check, which passed */
    gboolean different;
    json_t *compared, *not_compared;
} Gate;

/* The candidate against itself without its limits. */
static gboolean tests_a_limit(const PlanCheck *check)
{
    return !check->expected->runs_current;
}

static void reject(Gate *gate, const PlanCheck *check, const char *output, const Verdict *verdict)
{
    gboolean cut = tests_a_limit(check);
    Rules rules = rules_from(gate->job->settings);
    g_autofree char *version = g_strdup_printf("v%d", gate->task->version);
    g_autoptr(Explanation) explanation =
        explain(verdict, &rules, output, cut ? "without the limit" : version, cut ? "with it" : "candidate");
    const char *expected = verdict->reordered ? verdict->reordered : check->expected->name;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    cut ? "a limit in the candidate cuts %s short\non %s" : "the candidate changes %s\non %s",
                    output, check->actual->data);
    if (gate->agreed_on)
        g_string_append_printf(text, "; the two versions agree on %s", gate->agreed_on);
    if (cut && gate->plan->cut)
        g_string_append_printf(text, "\n%s", gate->plan->cut);
    g_string_append_printf(
        text, "%s\nboth reports are in the job's folder, under " JOB_TRIALS "/%s and " JOB_TRIALS "/%s",
        explanation->lines, expected, check->actual->name);
    json_t *reason = job_reject(gate->job, cut ? CODE_LIMIT_TRUNCATES : explanation->code, "%s", text->str);
    explanation_attach(explanation, output, reason);
    if (cut)
        json_put_text(job_hint(reason, REMOVE_THE_LIMIT), "pattern", "truncated");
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
    const Trial *trial = tested_find(gate->tested, check->expected->name)->status == TRIAL_PASSED
                             ? check->actual
                             : check->expected;
    const TrialResult *result = tested_find(gate->tested, trial->name);
    if (result->status == TRIAL_PASSED)
        return TRUE;
    g_autofree char *why = g_strdup_printf("the trial \"%s\" gave none: %s", trial->name, result->error);
    if (tests_a_limit(check))
        job_hint(job_reject(
                     gate->job, CODE_LIMIT_TRUNCATES,
                     "a limit in the candidate drops rows of %s, and cannot be shown to be harmless\n%s\n%s",
                     check->actual->data, gate->plan->cut ? gate->plan->cut : "", why),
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
    gate->agreed_on = check->actual->data;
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
        job_hint(job_reject(gate->job, CODE_NOT_COMPARED, "%s", text->str),
                 "if the current version no longer works, mend it with an edit first.");
    else
        job_warn(gate->job, CODE_NOT_COMPARED, "%s", text->str);
}

void judge_candidate(Job *job, const Task *task, const Plan *plan)
{
    g_autoptr(Tested) tested = tested_load(job);
    g_autoptr(json_t) compared = json_array(), not_compared = json_array();
    Gate gate = {.job = job,
                 .task = task,
                 .plan = plan,
                 .tested = tested,
                 .compared = compared,
                 .not_compared = not_compared};
    for (guint i = 0; i < plan->checks->len && !gate.different; i++)
        if (plan_check(plan, i)->kind == CHECK_AGREES && both_ran(&gate, plan_check(plan, i)))
            hold(&gate, plan_check(plan, i));
    if (plan->no_sample)
        add_gap(&gate, "the target", plan->no_sample);
    gboolean any = json_array_size(compared) > 0, all = any && !json_array_size(not_compared);
    json_put_text(job->reply, "comparison",
                  gate.different ? "different"
                  : all          ? "matched"
                  : any          ? "partial"
                                 : "not_compared");
    json_put(job->reply, "compared", compared);
    json_put(job->reply, "not_compared", not_compared);
    if (!gate.different && !all)
        report_gaps(&gate);
}
