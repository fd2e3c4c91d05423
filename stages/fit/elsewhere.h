/* A saved rewrite will also run with other parameter values, on other datasets and on other tables. These
 * functions plan comparisons in those cases too, wherever the current version can run. */
#pragma once

#include "stages/fit/fit.h"

/* A copy of `fit` with its own copies of both recipes, which have the dataset's parameter values and time
 * zone. The caller must resolve and clear its bindings. Sets `error` if one of the dataset's values is not
 * valid. */
Fit fit_on_dataset(const Fit *fit, const json_t *dataset, const json_t *tables, GError **error);

void plan_other_values(Fit *fit);

/* Checks that the rewrite's queries can be planned on every dataset that the current version serves, and
 * plans comparisons on a varied few of them. */
void plan_other_datasets(Fit *fit);

/* Compares the versions on each of the task's `also_on` whose tables still exist. */
void plan_other_tables(Fit *fit);
