/* The dataset that a request names, and the values that a run's parameters take. Which tables a dataset leads
 * to is left for the fit stage, which has the database. */
#pragma once

#include "core/job/task.h"

/* Sets the task's `dataset`, and its recipe's `values` and `timezone`. Returns FALSE if the run is not the
 * usual one there: it has values of its own, its dataset is unknown, or the request is malformed. */
gboolean settle_run(Job *job, Task *task, const Request *request);

/* The summary's open finding that a rewrite answers: on the dataset that the request names, or anywhere if it
 * names none. NULL when there is none. */
const json_t *finding_for_rewrite(const json_t *summary, const Request *request);

/* Makes a rewrite's target the dataset that it names or, if it names no target, that of the `open` finding.
 * Returns whether there is one. */
gboolean settle_target_dataset(Job *job, Task *task, const Request *request, const json_t *open);
