/* A cut is a LIMIT in the SQL, or something like head() in the script. A cut may drop no rows of a sample but
 * many rows of the whole tables. So when the versions are compared only on a sample, the new recipe is also
 * tried with each cut lifted: see CHECK_UNCUT. */
#pragma once

#include "stages/fit/fit.h"

/* `whole` and `sample` are the new recipe's trials. `sample` is NULL when none could be drawn. */
void plan_uncut_trials(Fit *fit, const Trial *whole, const Trial *sample);
