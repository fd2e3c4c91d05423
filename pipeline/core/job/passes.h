/* A job may pass through the stages from fit on more than once, each time with a new plan.
 *
 * Screening. The watcher starts a job with JOB_SCREENING in its folder. Fit then leaves a rewrite's large
 * tables out of the plan, so that a mistake that shows on the small ones costs no scan. If that plan passes,
 * the watcher renames the file to JOB_SCREENED and goes back to fit. Stages that are run by hand find neither
 * file, and do everything in one pass.
 *
 * Overruns. When the current version passes its budget, the stage that sees it notes that in JOB_OVERRUNS and
 * ends with RETRY. The watcher goes back to fit at once, which plans a sample, or a smaller one. */
#pragma once

#include "core/job/plan.h"

#define JOB_SCREENING "screening"
#define JOB_SCREENED "screened"
#define JOB_OVERRUNS "overruns.json"

gboolean passes_screening(const Job *job);
gboolean passes_screened(const Job *job);

/* The overruns so far on one set of tables, and the bounds that they put on the next sample. */
typedef struct {
    guint count;
    double share; /* the largest share of the rows to try next; 1 when there is no such bound */
    gint64 rows;  /* the most rows to try next, across all inputs; 0 when there is no such bound */
    char *first;  /* the first overrun's cause, which is why the whole tables failed; NULL without overruns */
    char *last;
} Overruns;

/* Records that `trial` ran over its budget, and ends the stage with RETRY. `rows` is how many rows would have
 * been within the budget, or 0 when it was time or memory that ran out. */
void overruns_add(Job *job, const Trial *trial, gint64 rows, const char *why);

/* Sums up the overruns of the trials in `names`, which ends with NULL. */
Overruns overruns_load(const Job *job, const char *const *names);

void overruns_clear(Overruns *overruns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overruns, overruns_clear)
