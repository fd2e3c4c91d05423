/* Whether two trials wrote the same report, given the reruns that have been made of them.
 *
 * Order left to chance: if the current version, given its rows in another order that its SQL allows, draws
 * the candidate's very page, then that page is one of its own. Nothing is forgiven for that: the rerun's page
 * takes the current page's place, and must be equal. So an order that the current version fixes must be kept.
 */
#pragma once

#include "core/job/tested.h"
#include "report/judge/judge.h"

typedef struct {
    Document *current, *candidate;  /* normalized */
    GArray *differences;            /* those that nothing excuses */
    const char *reordered;          /* the rerun whose page `current` is, or NULL */
    guint rounding_ties, own_noise; /* how many were excused as each */
} Verdict;

/* Takes both pages over. */
Verdict *verdict_new(Document *current, Document *candidate, const Rules *rules);

/* For one output of two trials that passed. */
Verdict *verdict_of_trials(const Job *job, const Tested *tested, const char *expected, const char *actual,
                           const char *output);

/* Whether a rerun of this kind could excuse what is left. */
gboolean verdict_wants(const Verdict *verdict, RerunKind kind);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
