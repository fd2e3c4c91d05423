/* Fills in what a request leaves out from the store: the version, the tables, and a candidate's target. */
#pragma once

#include "core/job/task.h"

/* Always gives a task with `tables`. Its `recipe` is NULL only for a run that was rejected. */
Task *resolve_task(Job *job, const Request *request);
