/* A recipe's properties: its name, tags, schedule, thresholds, time zone and parameters. */
#pragma once

#include "core/job/task.h"

/* The recipe in `request`. Properties and checks that the request leaves out are taken from `stored`, the
 * version that it replaces, which may be NULL. */
Recipe *recipe_inheriting(const json_t *request, const json_t *stored);

/* Checks the properties of the task's recipe, and records its name, tags and schedule for the ledger. */
void check_properties(Job *job, const Task *task);

/* Refuses any request for an archived analysis. `summary` may be NULL. */
gboolean check_not_archived(Job *job, const json_t *summary);
