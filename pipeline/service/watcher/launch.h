/* The stages' processes: children of this one, which may stay between jobs (see job/resident.h). */
#pragma once

#include "core/spool/work.h"

/* Has a stage do a job, and returns how it ended as a wait status, or -1 with an error when it could not
 * start. Past `seconds` it is killed, and `timed_out` is set. A stage that checks is killed too when its job
 * is cancelled. `sandbox_fd`, which is -1 when there is no server, must be the same for all the jobs of a
 * stage that stays. */
int launch_stage(const char *stage, const Work *work, int log_fd, int sandbox_fd, double seconds,
                 gboolean *timed_out, GError **error);

/* From a call of the first until one of the second, stages stay for the next job. Either may be repeated. */
void launch_keep_stages(void);
void launch_dismiss_stages(void);
