/* A new recipe's checks and assumptions. */
#pragma once

#include "core/job/task.h"

/* Sets the assumptions that the task inherits from `stored`, the version that it replaces. For a candidate,
 * also chooses the version to compare it with. */
void inherit_guards(Job *job, Task *task, json_t *stored);

/* Checks that the SQL of each check and assumption is one read-only SELECT. */
void check_guards(Job *job, const Recipe *recipe);
