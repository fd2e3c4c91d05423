/* How a run's facts moved since the last good run. */
#pragma once

#include "core/facts/facts.h"
#include "core/job/task.h"

/* Sets the reply's `change`, and adds a facts_moved finding if any fact moved far enough. A run on other
 * tables or of another version has no earlier run to be compared with, and gets neither. */
void report_movement(Job *job, const Task *task, const Facts *facts);
