/* gain.json: what a run on the target costs before and after a rewrite. The testrun stage writes it once, so
 * that a replay judges the times that were measured then. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"

#define JOB_GAIN "gain.json"

typedef struct {
    gint64 rows, bytes;
    double query_seconds, script_seconds;
} RunCost;

typedef struct {
    RunCost before, after;
} Gain;

/* Does nothing unless both trials of the plan's target check have passed. */
void gain_record(const Job *job, const Plan *plan, const Fetched *fetched, const Tested *tested);

/* FALSE when none was recorded. */
gboolean gain_load(const Job *job, Gain *gain);

/* Whether the run is faster by more than timing noise can account for. */
gboolean gain_is_faster(const Gain *gain);

static inline double cost_seconds(const RunCost *cost)
{
    return cost->query_seconds + cost->script_seconds;
}

/* {before, after}, each {rows, bytes, query_seconds, script_seconds}. */
json_t *gain_to_json(const Gain *gain);
