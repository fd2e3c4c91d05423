/* Makes the reruns that can change a verdict: see core/job/tested.h. */
#pragma once

#include "sandbox/sandbox.h"
#include "stages/testrun/attempt.h"

typedef struct {
    Job *job;
    const Task *task;
    const Plan *plan;
    const Fetched *fetched;
    const Tested *recalled; /* results from an earlier pass, which need no further reruns */
    Sandbox *sandbox;
    Tested *tested; /* has the trials' results, and gets the reruns' */
} Reruns;

/* FALSE, with the reason noted, when the sandbox fails. */
gboolean reruns_make(const Reruns *reruns);
