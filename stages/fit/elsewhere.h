/* A rewrite will also run where it was not written for: under other values of its parameters, and on other
 * datasets. So it is compared there too, wherever the current version runs. */
#pragma once

#include "stages/fit/fit.h"

/* A Fit like `fit`, with its own copies of both recipes as `dataset` runs them. Its bindings are the caller's
 * to resolve and to clear. After a value that does not suit, `error` is set. */
Fit fit_on_dataset(const Fit *fit, const json_t *dataset, const json_t *tables, GError **error);

void plan_other_values(Fit *fit);

/* Every dataset that the current version serves must have the rewrite's tables, and a spread of them is
 * tried.
 */
void plan_other_datasets(Fit *fit);

/* Compares the versions on each of the task's `also_on` whose tables still exist. */
void plan_other_tables(Fit *fit);
