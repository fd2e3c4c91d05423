/* A new recipe's checks and assumptions. */
#pragma once

#include "core/job/task.h"

/* Settles what the task takes over from `stored`, the version that it replaces, and which version a candidate
 * is compared with. */
void inherit_guards(Job *job, Task *task, json_t *stored);

/* Each is one read-only SELECT. */
void check_guards(Job *job, const Recipe *recipe);
