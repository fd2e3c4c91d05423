/* One job, from its request to its reply, in two halves that may run on different hosts. Either may be killed
 * at any point and called again. Each returns FALSE with an error when the job has to be tried again later;
 * the time for that is in its Attempts. */
#pragma once

#include "core/base/code.h"
#include "core/spool/work.h"

/* The stages that check, from the first, unless JOB_CHECKED says that they are over. That file is durable
 * only after all that they wrote. It holds {status: passed|rejected|error, time, stages, stage, reasons}.
 * Writes nothing outside the job. `sandbox_fd` is -1 when there is no server. */
gboolean runner_check(const Spool *spool, const Work *work, int sandbox_fd, GError **error);

/* In place of runner_check(): ends the checks with an error that is not the request's. */
gboolean runner_give_up(const Spool *spool, const Work *work, Code code, const char *message, GError **error);

/* The commit stage, the ledger, the notifications and the reply, which it returns. */
json_t *runner_conclude(const Spool *spool, Work *work, GError **error);

/* The version that an unfinished job's commit stage has written, or 0. Sets `analysis` to the job's. */
int runner_committed_version(const Spool *spool, const Work *work, char **analysis);

/* Counts the death of the job's last worker as a crash. */
void runner_note_crash(const Spool *spool, const Work *work);
