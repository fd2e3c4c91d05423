/* A resident stage is a process that stays for further jobs, so that it need not load its libraries and log
 * in to the database for each.
 *
 * It starts as `STAGE JOB_DIR`, with the job's lock as its standard input and the job's log as its standard
 * output and error. If RESIDENT_VARIABLE names a socket, the stage does not exit after the job. It closes the
 * lock and the log, sends its outcome on the socket as one byte, and waits for the next JOB_DIR, which comes
 * with that job's lock and log. An empty JOB_DIR tells it to exit. */
#pragma once

#include "core/base/outcome.h"

#define RESIDENT_VARIABLE "ASSAY_RESIDENT_FD"

enum {
    RESIDENT_LOCK,
    RESIDENT_LOG,
    RESIDENT_FDS
};

/* The socket, or -1 when this stage was started for one job. */
int resident_line(void);

/* Reports the job that has ended, and returns the next one's folder, or NULL when there is none. */
char *resident_next_job(int line, Outcome outcome);
