/* Tells a report that is computed from its inputs from one whose results are typed in. docs/typed-in.md gives
 * the rules. */
#pragma once

#include "core/job/plan.h"
#include "stages/compare/reading.h"

/* For a recipe or a candidate. Rejects with the line of each typed-in result, and warns where it cannot tell.
 * A reading is NULL when its trial failed or was not run; `original` must not be. */
void check_typed_in(Job *job, const Task *task, const Plan *plan, const Reading *original,
                    const Reading *altered, const Reading *empty);
