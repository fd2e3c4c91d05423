/* A recipe's name, tags, schedule, thresholds, time zone and parameters. */
#pragma once

#include "core/job/task.h"

/* The recipe in `request`, with each of those that it leaves out taken from `stored`, the version that it
 * replaces. That may be NULL. */
Recipe *recipe_inheriting(const json_t *request, const json_t *stored);

/* Checks them in the task's recipe, and notes for the ledger those that it keeps. */
void check_properties(Job *job, const Task *task);

/* Refuses any request for an archived analysis. `summary` may be NULL. */
gboolean check_not_archived(Job *job, const json_t *summary);
