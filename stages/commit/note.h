/* The optimization note that a candidate's version carries: why it was rewritten, and what the checks saw. */
#pragma once

#include "core/job/plan.h"

json_t *optimization_note(const Job *job, const Task *task, const Plan *plan);
