/* What the server can tell of the new recipe's queries without running them. Their size is left to fetch,
 * since a count would cost as much as the query. */
#pragma once

#include "stages/fit/fit.h"

/* Checks that each query parses, and that its columns have names that a Parquet file can hold. */
void check_queries_run(Fit *fit, const Data *data);

/* Checks that each query can be planned, and that the role may run it. Fills in the `estimate` of each input
 * of `trial`, which may be NULL. */
void check_queries_plan(Fit *fit, const Data *data, Trial *trial);
