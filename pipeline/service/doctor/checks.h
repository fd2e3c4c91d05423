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

/* `hint` is the cure, and is NULL when there is nothing to cure or the message gives it. */
void checks_add(json_t *checks, const char *name, CheckStatus status, const char *hint, const char *format,
                ...) G_GNUC_PRINTF(5, 6);
gboolean checks_passed(const json_t *checks);

/* "spool". Returns it if it could be opened. */
Spool *check_spool(json_t *checks, const char *root);

/* "database" and "role". `spool` may be NULL. */
void check_database(json_t *checks, const Spool *spool);

/* "runtime" and "sandbox". */
void check_sandbox(json_t *checks, const Settings *settings);
