/* The dataset that a request names, and the values that a run's parameters take. Which tables a dataset leads
 * to is left for the fit stage, which has the database. */
#pragma once

#include "core/job/task.h"

/* Sets the task's `dataset`, and its recipe's `values` and `timezone`. Returns FALSE if the run must not
 * count as a regular run on its dataset, because it overrides parameter values, names an unknown dataset, or
 * is malformed. */
gboolean settle_run(Job *job, Task *task, const Request *request);

/* The summary's open finding that a rewrite answers: on the dataset that the request names, or anywhere if it
 * names none. NULL when there is none. */
const json_t *finding_for_rewrite(const json_t *summary, const Request *request);

/* Sets the dataset that is a rewrite's target: the one that the request names or, if the request names no
 * other target, the dataset of the `open` finding. Returns whether the target is a dataset. */
gboolean settle_target_dataset(Job *job, Task *task, const Request *request, const json_t *open);
