/* Fills in the parts of the task that the lint stage left open because they need the database. */
#pragma once

#include "stages/fit/fit.h"

/* Every dataset by name, if the job has a use for them. Else an empty object. */
json_t *settle_read_datasets(const Job *job, const Task *task);

/* Each of these writes task.json again if it changes the task, and returns FALSE after a failure. */

/* Gives a first save with no `timezone` the database's own. */
gboolean settle_timezone(Fit *fit, Task *task);

/* If the task has a dataset, puts the dataset's table map in the task's `tables` or `target`. `fit` must have
 * entered that dataset's database. */
gboolean settle_dataset(Fit *fit, Task *task);
