/* Runs both versions on one made-up table, and judges their reports. Each run is a trial named search-N, and
 * one whose inputs have been seen before is not made again. */
#pragma once

#include "core/job/task.h"
#include "postgres/db/db.h"

typedef struct Pairs Pairs;

typedef enum {
    PAIR_UNUSABLE, /* the current version failed, or either ran out of time or room */
    PAIR_SAME,     /* or they differ only in what the current version leaves to chance */
    PAIR_DIFFERENT,
    PAIR_RESULTS
} PairResult;

extern const char *const PAIR_RESULT_NAMES[PAIR_RESULTS];

/* Its strings last as long as the Pairs. */
typedef struct {
    const char *trials[2]; /* the current version's and the candidate's; NULL where a query failed */
    /* Reruns may excuse a difference, as in the testrun stage. Without them a mere change of order is let
     * pass, since nearly every small table has ties. */
    gboolean careful;
    PairResult result;
    const char *page;   /* a digest of the current version's reports */
    const char *output; /* the report that differs; NULL when the candidate failed */
    const char *lines;  /* how it differs, or how the candidate failed */
    json_t *differences;
} Pair;

Pairs *pairs_new(Job *job, const Task *task);
void pairs_free(Pairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairs, pairs_free)

/* From now on no script runs much past that time, on the monotonic clock. */
void pairs_end_by(Pairs *pairs, gint64 deadline);

/* From now on each version's script runs again and again in one jail, until pair_confirm() finds fault with
 * that. */
void pairs_keep_jails(Pairs *pairs);

/* Fetches one version's inputs, with a query for each. The candidate's come second. FALSE when the session
 * has failed. */
gboolean pair_fetch(Pairs *pairs, Pair *pair, int version, Db *db, const GPtrArray *queries);

/* Sets `result` and what follows it. A sandbox that fails is noted on the job. */
void pair_judge(Pairs *pairs, Pair *pair);

/* For a pair that differs: its result in new jails. If they agree there, a script's earlier runs have swayed
 * a later one, and all results are forgotten. */
PairResult pair_confirm(Pairs *pairs, const Pair *pair);

/* Removes the reports of all of the search's trials but those in the NULL-ended `kept`. Inputs stay. */
void pairs_tidy(const Pairs *pairs, const char *const *kept);
