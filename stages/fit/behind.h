/* A dataset moves only the tables that the SQL names. A view or a function that it leaves in place goes on
 * reading what it was defined to read, and that may be another customer's. */
#pragma once

#include "postgres/db/placement.h"
#include "stages/fit/fit.h"

/* Refuses the job if such a view or function leads to a table that does not belong on the dataset. */
void check_behind_shared(Fit *fit, Binding *binding, const Dataset *dataset, const Placement *placement);
