/* A stage that stays for further jobs, which saves it loading its libraries and logging in again.
 *
 * It starts as `STAGE JOB_DIR`, with the job's lock as its standard input and its log as its standard output
 * and error. If RESIDENT_VARIABLE names a socket, it then lets go of those, sends its outcome as one byte in
 * place of exiting, and waits for the next JOB_DIR with such descriptors. An empty JOB_DIR dismisses it. */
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
