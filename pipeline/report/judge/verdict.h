/* Whether two trials wrote the same report, given the reruns that have been made of them.
 *
 * Order left to chance: the current version is rerun with its rows in another order that its SQL allows. If
 * it then draws the same page as the candidate, that page is one that it could have drawn anyway. No
 * difference is excused for this: the rerun's page replaces the current page, and must match. So a candidate
 * must keep any order that the current version fixes. */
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
