/* What lint had to leave open in the task, since only the database can tell it. */
#pragma once

#include "stages/fit/fit.h"

/* Every dataset by name, if the job has a use for them. Else an empty object. */
json_t *settle_read_datasets(const Job *job, const Task *task);

/* Each of these writes task.json again if it changes the task, and returns FALSE after a failure. */

/* Gives a first save with no `timezone` the database's own. */
gboolean settle_timezone(Fit *fit, Task *task);

/* Puts the tables of the task's dataset, if it has one, in its `tables` or its `target`. `fit` is in that
 * dataset's database. */
gboolean settle_dataset(Fit *fit, Task *task);
