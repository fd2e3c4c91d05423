/* The checks of `assay doctor`. Each adds {name, status, message, hint} to the array `checks`, and changes
 * nothing. */
#pragma once

#include "core/spool/spool.h"

typedef enum {
    CHECK_OK,
    CHECK_WARNING,
    CHECK_FAILED,
    CHECK_SKIPPED
} CheckStatus;

/* `hint` says how to mend the problem. It is NULL when there is no problem, or when the message says so
 * itself. */
void checks_add(json_t *checks, const char *name, CheckStatus status, const char *hint, const char *format,
                ...) G_GNUC_PRINTF(5, 6);
gboolean checks_passed(const json_t *checks);

/* Adds the check "spool". Returns the spool, or NULL if it cannot be opened. */
Spool *check_spool(json_t *checks, const char *root);

/* Adds the checks "database" and "role". They are skipped when `spool` is NULL. */
void check_database(json_t *checks, const Spool *spool);

/* Adds the checks "runtime" and "sandbox". */
void check_sandbox(json_t *checks, const Settings *settings);
