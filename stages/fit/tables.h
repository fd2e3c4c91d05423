/* Whether the tables and columns that a request names are there. Each check reports all that it finds. */
#pragma once

#include "stages/fit/fit.h"

/* Checks that every table exists, and that each entry of the table map is used and has the needed columns. */
void check_tables(Fit *fit);

/* Reports db->problem for an input of the new recipe. Where PostgreSQL names the first missing column, this
 * names them all. */
void report_query_problem(Fit *fit, guint input, const Data *data);
