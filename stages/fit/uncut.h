/* A LIMIT, or a head() in the script, may drop nothing on a sample and much of the whole tables. So where
 * only a sample is compared, each cut is tried lifted: see CHECK_UNCUT. */
#pragma once

#include "stages/fit/fit.h"

/* `whole` and `sample` are the new recipe's trials. `sample` is NULL when none could be drawn. */
void plan_uncut_trials(Fit *fit, const Trial *whole, const Trial *sample);
