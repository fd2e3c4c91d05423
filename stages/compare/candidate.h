/* The gate: holds a candidate to the current version's reports, on each pair of trials in the plan's checks.
 */
#pragma once

#include "stages/compare/trials.h"

/* For a task that `keeps_results`, which may also be an edit while a finding is open. Says in the reply how
 * the two versions compare. Rejects the request if they differ or cannot be compared, or if it had to be
 * faster and is not. */
void judge_candidate(const Trials *trials);
