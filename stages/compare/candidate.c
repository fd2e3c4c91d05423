#include "stages/compare/candidate.h"

#include "stages/compare/coverage.h"
#include "stages/compare/match/explain.h"
#include "stages/compare/match/noise.h"
#include "stages/compare/match/pattern.h"
#include "stages/compare/report/clock.h"

/* Two trials that must agree. */
typedef struct {
    const char *expected, *actual;
} Duel;

static const Duel ON_ORIGINAL = {"reference", "original"}, ON_SAMPLE = {"sample-reference", "sample"},
                  WITHOUT_LIMITS = {"uncut", "target"};

typedef struct {
    const Trials *trials;
    Job *job;
    Rules rules;
    Coverage coverage;
    const char *version;   /* "v1" */
    const char *agreed_on; /* the data of the last duel, which passed */
    gboolean different;
    GHashTable *warned;
    GPtrArray *reference, *repeat; /* of Report; the second is read when first needed */
} Judge;

static const char *data_of(const Judge *judge, const char *trial)
{
    return plan_trial(judge->trials->plan, trial)->data;
}

static Sides sides_of(const Judge *judge, const Duel *duel)
{
    return duel == &WITHOUT_LIMITS ? (Sides){"without the limit", "with it"}
                                   : (Sides){judge->version, "candidate"};
}

static Rules rules_of(const Judge *judge, const Duel *duel)
{
    Rules rules = judge->rules;
    rules.current = duel == &WITHOUT_LIMITS ? rules.candidate : rules.current;
    return rules;
}

static void attach(json_t *note, const char *output, const GArray *differences, const Duel *duel)
{
    json_put_text(note, "output", output);
    json_object_set_new(note, "count", json_integer(differences->len));
    json_object_set_new(note, "differences", explain_json(output, differences));
    json_object_set_new(note, "trials",
                        json_pack("{ss ss}", "current", duel->expected, "candidate", duel->actual));
}

static void reject(Judge *judge, const Comparison *comparison, const Duel *duel)
{
    const char *output = comparison->current->output;
    gboolean cut = duel == &WITHOUT_LIMITS;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    cut ? "a limit in the candidate cuts %s short\non %s" : "the candidate changes %s\non %s",
                    output, data_of(judge, duel->actual));
    if (judge->agreed_on)
        g_string_append_printf(text, "; the two versions agree on %s", judge->agreed_on);
    if (cut && judge->trials->plan->cut)
        g_string_append_printf(text, "\n%s", judge->trials->plan->cut);
    explain_lines(text, comparison->differences, sides_of(judge, duel));
    if (comparison->candidate->unread->len > comparison->current->unread->len)
        g_string_append_printf(
            text, "\nthe candidate has %s, which cannot be read",
            g_array_index(comparison->candidate->unread, Unread, comparison->candidate->unread->len - 1)
                .what);
    g_string_append_printf(
        text, "\nboth reports are in the job's folder, under " JOB_TRIALS "/%s and " JOB_TRIALS "/%s",
        duel->expected, duel->actual);
    json_t *reason = job_reject(
        judge->job, cut ? CODE_LIMIT_TRUNCATES : explain_code(comparison->differences), "%s", text->str);
    Pattern pattern = pattern_find(comparison->differences);
    g_autofree char *hint = pattern.hint;
    job_hint(reason, "%s",
             cut ? "remove the limit, and aggregate further if there are then too many rows." : hint);
    json_put_text(reason, "pattern", cut ? "truncated" : pattern.name);
    attach(reason, output, comparison->differences, duel);
    judge->different = TRUE;
}

/* Once for each output. */
static void warn(Judge *judge, Code code, const char *summary, const char *output, const GArray *notes,
                 const Duel *duel, Sides sides)
{
    if (!notes->len || !g_hash_table_add(judge->warned, g_strconcat(code_name(code), " ", output, NULL)))
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    explain_lines(lines, notes, sides);
    attach(job_warn(judge->job, code, "in %s, %s\non %s%s", output, summary, data_of(judge, duel->actual),
                    lines->str),
           output, notes, duel);
}

static void warn_of_remarks(Judge *judge, const Comparison *comparison, const Duel *duel)
{
    static const struct {
        DifferenceKind kind;
        Code code;
        const char *summary;
    } WARNINGS[] = {
        {REMARK_WHOLE_NUMBER, CODE_WHOLE_NUMBERS_DIFFER,
         "whole numbers differ within the tolerance, so rows may have been lost or added"},
        {REMARK_TIE, CODE_TIE, "the versions pick different labels among ones that tie"},
        {REMARK_RENAMED, CODE_RENAMED,
         "the same values are under other names, which were taken for rewording"},
        {REMARK_LINE_ORDER, CODE_LINE_ORDER, "a line joins the same points in another order; sort its rows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(WARNINGS); i++) {
        g_autoptr(GArray) notes = g_array_new(FALSE, FALSE, sizeof(Difference));
        for (guint j = 0; j < comparison->remarks->len; j++)
            if (difference_at(comparison->remarks, j)->kind == WARNINGS[i].kind)
                g_array_append_vals(notes, difference_at(comparison->remarks, j), 1);
        warn(judge, WARNINGS[i].code, WARNINGS[i].summary, comparison->current->output, notes, duel,
             sides_of(judge, duel));
    }
}

/* NULL if the trial gave no reports. */
static GPtrArray *read_reports(const Trials *trials, const char *trial, const Wording *own)
{
    GPtrArray *reports = trials_read(trials, trial, trials->both);
    for (guint i = 0; reports && i < reports->len; i++)
        clock_mark(reports->pdata[i], own, trials->clock);
    return reports;
}

static void excuse_noise(Judge *judge, Comparison *comparison, guint output)
{
    if (!judge->repeat)
        judge->repeat = read_reports(judge->trials, "repeat", judge->rules.current);
    if (!judge->repeat || !judge->reference)
        return;
    Rules rules = {judge->rules.tolerance, judge->rules.exact_whole_numbers, judge->rules.current,
                   judge->rules.current};
    g_autoptr(Comparison) noise =
        comparison_new(judge->reference->pdata[output], judge->repeat->pdata[output], &rules);
    if (!noise->differences->len || !noise_remove(comparison->differences, noise->differences))
        return;
    const char *name = comparison->current->output;
    warn(judge, CODE_UNSTABLE, "the current version disagrees with itself when run twice on the same inputs",
         name, noise->differences, &(Duel){"reference", "repeat"}, (Sides){"first", "second"});
    coverage_add_gap(&judge->coverage, name, "the values that change from run to run",
                     "the current version does not repeat them");
}

static void compare_outputs(Judge *judge, const Duel *duel, const GPtrArray *expected,
                            const GPtrArray *actual)
{
    Rules rules = rules_of(judge, duel);
    for (guint i = 0; i < expected->len; i++) {
        g_autoptr(Comparison) comparison = comparison_new(expected->pdata[i], actual->pdata[i], &rules);
        if (comparison->differences->len)
            excuse_noise(judge, comparison, i);
        if (duel != &WITHOUT_LIMITS)
            coverage_add(&judge->coverage, comparison, data_of(judge, duel->actual));
        if (comparison->differences->len)
            reject(judge, comparison, duel);
        else
            warn_of_remarks(judge, comparison, duel);
    }
}

static void hold(Judge *judge, const Duel *duel)
{
    const Trials *trials = judge->trials;
    if (judge->different || !plan_trial(trials->plan, duel->expected) ||
        !plan_trial(trials->plan, duel->actual))
        return;
    g_autoptr(GPtrArray) expected = read_reports(trials, duel->expected, rules_of(judge, duel).current);
    g_autoptr(GPtrArray) actual =
        expected ? read_reports(trials, duel->actual, judge->rules.candidate) : NULL;
    if (duel == &ON_ORIGINAL && expected)
        judge->reference = g_ptr_array_ref(expected);
    if (actual) {
        compare_outputs(judge, duel, expected, actual);
        judge->agreed_on = data_of(judge, duel->actual);
        return;
    }
    const char *failed = expected ? duel->actual : duel->expected;
    g_autofree char *what = g_strconcat("the reports on ", data_of(judge, failed), NULL);
    g_autofree char *why =
        g_strdup_printf("the trial \"%s\" gave none: %s", failed, trials_error(trials, failed));
    if (duel == &WITHOUT_LIMITS)
        job_hint(job_reject(
                     judge->job, CODE_LIMIT_TRUNCATES,
                     "a limit in the candidate drops rows of %s, and cannot be shown to be harmless\n%s\n%s",
                     data_of(judge, duel->actual), trials->plan->cut ? trials->plan->cut : "", why),
                 "remove the limit, and aggregate further if there are then too many rows.");
    coverage_add_gap(&judge->coverage, NULL, what, why);
}

void judge_candidate(const Trials *trials)
{
    const Settings *settings = trials->job->settings;
    g_autofree char *version = g_strdup_printf("v%d", trials->task->version);
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Judge judge = {.trials = trials,
                   .job = trials->job,
                   .rules = {{settings->compare.tolerance, settings->compare.noise_floor},
                             settings->compare.exact_whole_numbers,
                             trials->current_wording,
                             trials->new_wording},
                   .coverage = {json_array(), json_array()},
                   .version = version,
                   .warned = warned};
    hold(&judge, &ON_ORIGINAL);
    hold(&judge, &ON_SAMPLE);
    hold(&judge, &WITHOUT_LIMITS);
    if (trials->plan->no_sample)
        coverage_add_gap(&judge.coverage, NULL, "the reports on the target", trials->plan->no_sample);
    coverage_publish(&judge.coverage, judge.job, judge.different);
    coverage_clear(&judge.coverage);
    g_clear_pointer(&judge.reference, g_ptr_array_unref);
    g_clear_pointer(&judge.repeat, g_ptr_array_unref);
}
