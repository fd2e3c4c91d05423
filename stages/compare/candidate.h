/* Judges the pairs of trials that the plan says must agree. */
#pragma once

#include "stages/compare/trials.h"

/* For a request that replaces a version. Says in the reply how the two compare, and rejects a difference that
 * the task does not allow. */
void judge_candidate(const Trials *trials);
