/* Findings on the inputs of a job's result: too many rows, no rows, or a slow query. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"

#define AGGREGATE_HINT "filter and aggregate in SQL, so that only what the report shows is fetched."

void report_findings(Job *job, const Trial *trial, const FetchedTrial *fetched);

/* Gives a reason or a finding its `rows` and `limit`, and returns it. */
json_t *note_put_size(json_t *note, gint64 rows, gint64 limit);
