/* Trials that testrun does not run again, because it has their results: those that the screening pass ran,
 * and references whose inputs have been removed, as they have in a replay. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"

/* Each such trial's result, and its reruns'. Their reports are in their folders. */
Tested *recall_results(const Job *job, const Plan *plan, const Fetched *fetched);

/* Saves the results of the transient trials in JOB_KEPT, and then removes their inputs. */
void recall_keep(const Job *job, const Fetched *fetched, const Tested *tested);
