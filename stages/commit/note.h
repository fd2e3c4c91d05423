/* The optimization note that a candidate's version carries: why it was rewritten, and what the checks saw. */
#pragma once

#include "core/job/plan.h"

json_t *optimization_note(const Job *job, const Task *task, const Plan *plan);

/* The assumptions to store with a candidate: those that the refute stage found or, if the search was off,
 * those of the version that it was compared with. May be NULL. */
json_t *assumptions_needed(const Job *job, const Task *task);
