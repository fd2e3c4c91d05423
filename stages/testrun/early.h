/* Trials that are run while the fetch stage is still at work on others (see job/fetching.h). */
#pragma once

#include "stages/testrun/attempt.h"

/* Returns when the fetch is over or the sandbox fails, with the attempts that it made. */
GPtrArray *early_run(Job *job, const Task *task, const Plan *plan, Sandbox *sandbox);

/* Drops them all, to be made again, unless the fetch has kept each one's inputs. */
void early_confirm(GPtrArray *attempts, const Fetched *fetched);
