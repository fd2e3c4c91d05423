#include "report/judge/verdict.h"

#include <math.h>

#include "core/facts/changes.h"
#include "report/facts/reading.h"
#include "report/judge/excuses.h"
#include "report/normal/normal.h"

typedef struct {
    const Job *job;
    const Tested *tested;
    const char *output;
    Rules rules;
} Pages;

Verdict *verdict_new(Document *current, Document *candidate, const Rules *rules)
{
    normalize(current, rules);
    normalize(candidate, rules);
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){
        .current = current, .candidate = candidate, .differences = judge(current, candidate, rules)};
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    g_array_unref(verdict->differences);
    document_free(verdict->current);
    document_free(verdict->candidate);
    g_free(verdict);
}

static Document *load(const Pages *pages, const char *trial)
{
    g_autofree char *path = jobdir_trial_path(pages->job->dir, trial, TRIAL_OUTPUTS, pages->output);
    g_autoptr(GError) error = NULL;
    Document *page = document_load(path, pages->job->settings->limits.report_mb, &error);
    if (!page && (error->domain != G_FILE_ERROR || error->code == G_FILE_ERROR_NOENT))
        die(OUTCOME_FAULT, "the testrun stage did not write this: %s", error->message);
    if (!page)
        die_error(error);
    return page;
}

static Document *load_rerun(const Pages *pages, const TrialResult *rerun)
{
    Document *page = load(pages, rerun->name);
    normalize(page, &pages->rules);
    return page;
}

/* Whether every difference might be a rounding tie or own noise. */
static gboolean all_excusable(const Document *current, const GArray *differences)
{
    for (guint i = 0; i < differences->len; i++)
        if (!may_be_rounding_tie(difference_at(differences, i)) &&
            !may_be_own_noise(current, difference_at(differences, i)))
            return FALSE;
    return TRUE;
}

gboolean verdict_wants(const Verdict *verdict, RerunKind kind)
{
    if (kind == RERUN_REORDERED || !all_excusable(verdict->current, verdict->differences))
        return kind == RERUN_REORDERED && verdict->differences->len;
    for (guint i = 0; i < verdict->differences->len; i++) {
        const Difference *difference = difference_at(verdict->differences, i);
        if (kind == RERUN_NUDGED ? may_be_rounding_tie(difference)
                                 : may_be_own_noise(verdict->current, difference))
            return TRUE;
    }
    return FALSE;
}

/* Whether the charts of a reordered rerun show the same values. Another row order may move a mark, or pick
 * another of several that tie. If it changes a value, as with a running total, the rerun is not accepted. */
static gboolean keeps_values(const Document *current, const Document *reordered, const Rules *rules)
{
    g_autoptr(Reading) before = reading_new(NULL, -1), after = reading_new(NULL, -1);
    reading_add(before, "", current);
    reading_add(after, "", reordered);
    g_autoptr(GArray) changes = facts_changes(before->facts, after->facts, 1e-9);
    for (guint i = 0; i < changes->len; i++) {
        const FactChange *change = &g_array_index(changes, FactChange, i);
        if (fabs(change->ratio) > fmax(rules->tolerance, 1e-9) && change->before->source == FACT_CHART)
            return FALSE;
    }
    return TRUE;
}

static void try_reordered(Verdict *verdict, const Pages *pages, const char *expected)
{
    g_autoptr(GPtrArray) reruns = tested_reruns(pages->tested, expected, RERUN_REORDERED);
    for (guint i = 0; i < reruns->len && verdict->differences->len; i++) {
        g_autoptr(Document) page = load_rerun(pages, reruns->pdata[i]);
        g_autoptr(GArray) differences = judge(page, verdict->candidate, &pages->rules);
        if (!all_excusable(page, differences) ||
            (all_excusable(verdict->current, verdict->differences) &&
             differences->len >= verdict->differences->len) ||
            !keeps_values(verdict->current, page, &pages->rules))
            continue;
        g_array_unref(verdict->differences);
        document_free(verdict->current);
        verdict->differences = g_steal_pointer(&differences);
        verdict->current = g_steal_pointer(&page);
        verdict->reordered = ((const TrialResult *)reruns->pdata[i])->name;
    }
}

/* Returns how many it removed. */
static guint excuse(Verdict *verdict, const Pages *pages, const char *trial, RerunKind kind)
{
    g_autoptr(GPtrArray) reruns = tested_reruns(pages->tested, trial, kind);
    guint before = verdict->differences->len;
    for (guint i = 0; i < reruns->len && verdict_wants(verdict, kind); i++) {
        g_autoptr(Document) page = load_rerun(pages, reruns->pdata[i]);
        g_autoptr(GArray) proof = judge(verdict->current, page, &pages->rules);
        for (guint j = verdict->differences->len; j-- > 0;) {
            const Difference *difference = difference_at(verdict->differences, j);
            if (kind == RERUN_NUDGED ? is_rounding_tie(difference, proof)
                                     : is_own_noise(verdict->current, difference, proof))
                g_array_remove_index(verdict->differences, j);
        }
    }
    return before - verdict->differences->len;
}

Verdict *verdict_of_trials(const Job *job, const Tested *tested, const char *expected, const char *actual,
                           const char *output)
{
    Pages pages = {job, tested, output, rules_from(job->settings)};
    Document *current = load(&pages, expected);
    Verdict *verdict = verdict_new(current, load(&pages, actual), &pages.rules);
    try_reordered(verdict, &pages, expected);
    verdict->rounding_ties = excuse(verdict, &pages, actual, RERUN_NUDGED);
    /* A reordered page differs from a repeat by its order too, which must not pass for noise. */
    if (!verdict->reordered)
        verdict->own_noise = excuse(verdict, &pages, expected, RERUN_REPEATED);
    return verdict;
}
