/* Which trials each kind of request gets, and on what data. They are planned from the cheapest on. */
#pragma once

#include "stages/fit/fit.h"

/* `fit` has the task's `tables` as its table map, and `target` has the task's target. `target` is `fit`
 * itself when the two maps are equal, and NULL when the request may change the results. */
void plan_trials(Fit *fit, Fit *target);

/* A plan with the trials that an earlier pass has screened, and their checks. On the first pass it is
 * empty. */
Plan *plan_screened(const Job *job);
