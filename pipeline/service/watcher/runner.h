/* Takes one job from its request to its reply, in two halves: runner_check() and runner_conclude(). They may
 * run on different hosts. Either may be killed at any point and called again. Each fails with an error when
 * the job must be tried again later, and the job's Attempts then say when. */
#pragma once

#include "core/base/code.h"
#include "core/spool/work.h"

/* Runs every stage but commit, starting from lint, and writes the verdict to JOB_CHECKED: {status:
 * passed|rejected|error, time, stages, stage, reasons}. All that the stages wrote is synced before that file.
 * If the file exists already, no stage runs. Writes nothing outside the job's folder. `sandbox_fd` is -1 when
 * there is no sandbox server. */
gboolean runner_check(const Spool *spool, const Work *work, int sandbox_fd, GError **error);

/* Call this instead of runner_check() to end a job with an error that is not the request's fault. */
gboolean runner_give_up(const Spool *spool, const Work *work, Code code, const char *message, GError **error);

/* Runs the commit stage, records the job in history and the ledger, notifies, and delivers the reply, which
 * it also returns. */
json_t *runner_conclude(const Spool *spool, Work *work, GError **error);

/* The version that an unfinished job's commit stage has written, or 0. Sets `analysis` to the job's. */
int runner_committed_version(const Spool *spool, const Work *work, char **analysis);

/* Counts the death of the job's last worker as a crash. */
void runner_note_crash(const Spool *spool, const Work *work);
