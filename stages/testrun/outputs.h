/* Copies a script's outputs out of its jail. The script may have left a link, a FIFO or anything else under
 * an output's name, so each is checked first. */
#pragma once

#include "stages/testrun/attempt.h"

/* Copies each declared output into the trial's folder, or adds a failure. */
void outputs_collect(Attempt *attempt, int outputs, int cwd);

/* Whether two trials wrote the same bytes to this output. */
gboolean outputs_equal(const Job *job, const char *a, const char *b, const char *filename);

/* Whether the two wrote the same bytes to at least one output. */
gboolean outputs_share_any(const Attempt *a, const Attempt *b);
