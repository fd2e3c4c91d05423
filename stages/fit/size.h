/* Holding a trial of the new recipe to the limits before any row is moved. What the planner underestimates,
 * or a count cannot settle in time, is left to fetch, which enforces the same limits. */
#pragma once

#include "stages/fit/fit.h"

/* Each query can run, and its columns can be a Parquet file's. Nothing is executed. */
void check_queries_run(Fit *fit, const Data *data);

/* EXPLAIN, then a count only where the estimate is over. Fills in the inputs' `estimate` and `count`. */
void check_size(Fit *fit, Trial *trial, const Data *data);
