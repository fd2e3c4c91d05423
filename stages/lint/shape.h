/* Reading the request, and checking that its keys are known and hold the right kind of value. */
#pragma once

#include "core/job/job.h"

/* The request, with every faulty or null value taken out so that further checks can go on. NULL when it is
 * unreadable, or of another kind than its folder takes. */
json_t *read_request(Job *job);
