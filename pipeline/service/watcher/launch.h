/* The stages' processes: children of this one, which may stay between jobs (see job/resident.h). */
#pragma once

#include "core/spool/work.h"

typedef struct Launch Launch;

/* Has a stage begin a job. NULL, with an error, when it could not start. `sandbox_fd`, which is -1 when there
 * is no server, must be the same for all the jobs of a stage that stays. */
Launch *launch_start(const char *stage, const Work *work, int log_fd, int sandbox_fd, GError **error);

/* Whether it has done with the job, after waiting for at most that long. */
gboolean launch_is_over(const Launch *launch, int milliseconds);

/* Kills it unless it is over, frees the Launch, and returns how it ended as a wait status. */
int launch_end(Launch *launch);

/* From a call of the first until one of the second, stages stay for the next job. Either may be repeated. */
void launch_keep_stages(void);
void launch_dismiss_stages(void);
