/* The check for typed-in results, as docs/typed-in.md describes it. */
#pragma once

#include "core/job/plan.h"
#include "core/job/tested.h"
#include "report/facts/reading.h"

/* Adds its reasons and warnings to the job. The readings are those of the plan's original and altered trials;
 * `altered` is NULL unless that one passed. */
void check_typed_in(Job *job, const Recipe *recipe, const Plan *plan, const Tested *tested,
                    const Reading *original, const Reading *altered);
