/* Results that the stage takes as they stand: those of the trials that an earlier pass has screened, and
 * those of references whose inputs are gone, as they are in a replay. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"

/* Each such trial's result, and its reruns'. Their reports are in their folders. */
Tested *recall_results(const Job *job, const Plan *plan, const Fetched *fetched);

/* Writes JOB_KEPT, which lists the results that cannot be had again, and then removes their inputs. */
void recall_keep(const Job *job, const Fetched *fetched, const Tested *tested);
