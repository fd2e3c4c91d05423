/* The search itself. Which tables it tries follows from the seed, the rows and what each table shows. The
 * clock can only cut it short. */
#pragma once

#include "stages/refute/guard.h"
#include "stages/refute/pair.h"

/* A mutation on which the versions differ. */
typedef struct {
    Mutation *mutation;
    const Guard *guard; /* NULL when the real tables hold such rows, and the candidate is refused */
    Scene scene;        /* the smallest that shows it */
    Pair pair;
} Counterexample;

typedef struct {
    Job *job;
    Subject *subject;
    Pairs *pairs;
    gint64 deadline;     /* on the monotonic clock */
    GPtrArray *tried;    /* of Pair: one for each table */
    GPtrArray *found;    /* of Counterexample */
    guint first_found;   /* how many tables it took to trace the first of them to its change */
    guint changes, left; /* how many mutations there were to try, and how many the budget left */
    gboolean misled;     /* a difference came from a kept jail, and the search must start again */
    const char *doubt;   /* why the search says less than it should; may be NULL */
} Search;

/* The first four members must be set. Stops early when the job fails or the subject is lost. */
void search_run(Search *search);
