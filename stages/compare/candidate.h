/* Judges the pairs of trials that the plan says must agree. */
#pragma once

#include "core/job/plan.h"

/* Sets the reply's `comparison`, `compared` and `not_compared`, and rejects what differs. */
void judge_candidate(Job *job, const Task *task, const Plan *plan);
