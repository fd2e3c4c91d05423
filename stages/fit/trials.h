/* Which trials each kind of request gets, and on what data. They are planned from the cheapest on. */
#pragma once

#include "stages/fit/fit.h"

/* `fit` has the map of the task's `tables`. `target` has that of its target: it is `fit` itself when the two
 * are equal, and NULL when the results may change. */
void plan_trials(Fit *fit, Fit *target);

/* The trials that an earlier pass has screened, and their checks. Before that, an empty plan. */
Plan *plan_screened(const Job *job);
