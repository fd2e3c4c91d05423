/* A dataset replaces only the tables that the SQL names. A view or a function that is not replaced still
 * reads the tables in its definition, and those may belong to another customer. */
#pragma once

#include "postgres/db/placement.h"
#include "stages/fit/fit.h"

/* Refuses the job if such a view or function leads to a table that does not belong on the dataset. */
void check_behind_shared(Fit *fit, Binding *binding, const Dataset *dataset, const Placement *placement);
