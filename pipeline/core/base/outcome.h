/* How a command or a stage ends. */
#pragma once

#include <glib.h>

/* The value is also the exit status. The watcher treats a stage that ends in any other way as a FAULT. */
typedef enum {
    OUTCOME_OK = 0,
    OUTCOME_REJECT = 1, /* the request is wrong or a check failed: its sender must act */
    OUTCOME_USAGE = 2,
    OUTCOME_FAULT = 70, /* Assay is at fault */
    OUTCOME_RETRY = 75, /* the same request may pass later */
} Outcome;

/* The GError domain of every failure other than a system call's. The error's code is an Outcome. */
#define ASSAY_ERROR (assay_error_quark())
GQuark assay_error_quark(void);

/* The code of an ASSAY_ERROR; RETRY for a failed system call (a full disk, say); else FAULT. */
Outcome outcome_of_error(const GError *error);

/* Prints "PROGRAM: message" on standard error, safe for a terminal, and returns `outcome`. */
Outcome complain(Outcome outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
Outcome complain_error(const GError *error);

/* Prints the message as complain() does, and exits at once. No cleanup runs, which is safe because every
 * process must already survive being killed. */
G_NORETURN void die(Outcome outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
G_NORETURN void die_error(const GError *error);
