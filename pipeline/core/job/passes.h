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

/* What the overruns on one set of tables leave to try. */
typedef struct {
    guint count;
    double share; /* the largest share of the rows; 1 when that is not what was too much */
    gint64 rows;  /* the most rows in all inputs; 0 when that is not what was too much */
    char *first;  /* why the whole tables would not do; NULL without overruns */
    char *last;
} Overruns;

/* `rows` is how many rows would have been within the budget, or 0 when time or memory ran out. */
void overruns_add(Job *job, const Trial *trial, gint64 rows, const char *why);

/* Those of the trials that have one of the NULL-ended `names`. */
Overruns overruns_load(const Job *job, const char *const *names);

void overruns_clear(Overruns *overruns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overruns, overruns_clear)
