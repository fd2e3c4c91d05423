/* What lint had to leave open in the task, since only the database can tell it. */
#pragma once

#include "stages/fit/fit.h"

/* Every dataset by name, if the job has a use for them. Else an empty object. */
json_t *settle_read_datasets(const Job *job, const Task *task);

/* Gives a first save with no `timezone` the database's own, and puts the tables of the task's dataset in its
 * `tables` or its `target`. Writes task.json again if that changes it. Returns FALSE after a failure. */
gboolean settle_task(Fit *fit, Task *task);
