/* What the server can tell of the new recipe's queries without running them. Their size is left to fetch,
 * since a count would cost as much as the query. */
#pragma once

#include "stages/fit/fit.h"

/* Each query parses, and its columns can be a Parquet file's. */
void check_queries_run(Fit *fit, const Data *data);

/* Each query can be planned, and the role may run it. Fills in the `estimate`s of `trial`, unless NULL. */
void check_queries_plan(Fit *fit, const Data *data, Trial *trial);
