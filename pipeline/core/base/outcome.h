/* How a command or a stage ends. */
#pragma once

#include <glib.h>

/* Also the exit status. The watcher takes any other ending of a stage as FAULT. */
typedef enum {
    OUTCOME_OK = 0,
    OUTCOME_REJECT = 1, /* the request is wrong or a check failed: its sender must act */
    OUTCOME_USAGE = 2,
    OUTCOME_FAULT = 70, /* our fault */
    OUTCOME_RETRY = 75, /* the same request may pass later */
} Outcome;

/* Errors that name no system call. Their code is the Outcome that they lead to. */
#define ASSAY_ERROR (assay_error_quark())
GQuark assay_error_quark(void);

/* The code of an ASSAY_ERROR; RETRY for a failed system call (a full disk, say); else FAULT. */
Outcome outcome_of_error(const GError *error);

/* Prints "PROGRAM: message" on standard error, safe for a terminal, and returns `outcome`. */
Outcome complain(Outcome outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
Outcome complain_error(const GError *error);

/* Complains and ends the process at once. Crash safety never rests on a cleanup, so none runs. */
G_NORETURN void die(Outcome outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);
G_NORETURN void die_error(const GError *error);
