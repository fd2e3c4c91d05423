#include "core/job/gain.h"

#include <math.h>

/* Single runs of the same work differ by up to a fifth, and short ones by some tens of milliseconds. */
static const double MOST_OF_BEFORE = 0.75, FEWEST_SECONDS_SAVED = 0.1;

gboolean gain_is_faster(const Gain *gain)
{
    double before = cost_seconds(&gain->before), after = cost_seconds(&gain->after);
    return after <= MOST_OF_BEFORE * before && before - after >= FEWEST_SECONDS_SAVED;
}

static gboolean find_cost(const Trial *trial, const Fetched *fetched, const Tested *tested, RunCost *cost)
{
    const FetchedTrial *inputs = fetched_find(fetched, trial->name);
    const TrialResult *result = tested_find(tested, trial->name);
    if (!inputs || result->status != TRIAL_PASSED)
        return FALSE;
    *cost = (RunCost){inputs->rows, inputs->bytes, inputs->seconds, result->seconds};
    return TRUE;
}

void gain_record(const Job *job, const Plan *plan, const Fetched *fetched, const Tested *tested)
{
    const PlanCheck *check = plan_target_check(plan);
    Gain gain;
    if (!check || gain_load(job, &gain) || !find_cost(check->expected, fetched, tested, &gain.before) ||
        !find_cost(check->actual, fetched, tested, &gain.after))
        return;
    json_auto_t *json = gain_to_json(&gain);
    job_write(job, JOB_GAIN, json);
}

static RunCost cost_from_json(const json_t *json)
{
    return (RunCost){json_count(json, "rows"), json_count(json, "bytes"), json_double(json, "query_seconds"),
                     json_double(json, "script_seconds")};
}

gboolean gain_load(const Job *job, Gain *gain)
{
    if (!job_has_file(job, JOB_GAIN))
        return FALSE;
    json_auto_t *json = job_read(job, JOB_GAIN);
    *gain = (Gain){cost_from_json(json_object_get(json, "before")),
                   cost_from_json(json_object_get(json, "after"))};
    return TRUE;
}

static double to_milliseconds(double seconds)
{
    return round(seconds * 1000) / 1000;
}

static json_t *cost_to_json(const RunCost *cost)
{
    return json_pack("{sI sI sf sf}", "rows", (json_int_t)cost->rows, "bytes", (json_int_t)cost->bytes,
                     "query_seconds", to_milliseconds(cost->query_seconds), "script_seconds",
                     to_milliseconds(cost->script_seconds));
}

json_t *gain_to_json(const Gain *gain)
{
    return json_pack("{so so}", "before", cost_to_json(&gain->before), "after", cost_to_json(&gain->after));
}
