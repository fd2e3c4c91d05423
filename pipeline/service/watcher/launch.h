/* Starts and ends the stages' processes, which are children of this one. To save the cost of starting, a
 * stage may be resident: it stays alive after a job and waits for the next (see job/resident.h). */
#pragma once

#include "core/spool/work.h"

typedef struct StageProcess StageProcess;

/* Starts a stage on a job. Returns NULL, with an error, when it cannot. `sandbox_fd` is the sandbox server's
 * socket, or -1 without one. A resident stage keeps the one that it was started with, so it must be the same
 * for each job. */
StageProcess *launch_start(const char *stage, const Work *work, int log_fd, int sandbox_fd, GError **error);

/* Whether the stage has finished the job. Waits for that for at most `milliseconds`. */
gboolean launch_is_over(const StageProcess *launch, int milliseconds);

/* Returns how the stage ended, as a wait status. A stage that has not finished is killed first. The caller
 * must not use `launch` again. */
int launch_end(StageProcess *launch);

/* After launch_keep_stages(), stages are started as residents. launch_dismiss_stages() ends those, and goes
 * back to one process for each job. Both are safe to repeat. */
void launch_keep_stages(void);
void launch_dismiss_stages(void);
