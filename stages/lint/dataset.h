/* The dataset that a request names, and the values that a run's parameters take. Which tables a dataset leads
 * to is left for the fit stage, which has the database. */
#pragma once

#include "core/job/task.h"

/* Sets the task's `dataset`, and its recipe's `values` and `timezone`. Returns FALSE if the run is not the
 * usual one there: it has values of its own, or its dataset is unknown. */
gboolean settle_run(Job *job, Task *task, const Request *request);

/* Leaves among a summary's findings those that a rewrite can be checked against: the ones on the dataset that
 * the request names or, if it names none, any in the spool's own database. */
void keep_findings_in_reach(const Job *job, json_t *summary, const Request *request);

/* Makes a rewrite's target the dataset that it names or, if it names no target, that of the `open` finding.
 * Returns whether there is one. */
gboolean settle_target_dataset(Job *job, Task *task, const Request *request, const json_t *open);
