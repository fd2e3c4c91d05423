/* A problem is one way in which the spool differs from what was written: {code, path, message}.
 * docs/auditing.md lists the codes. */
#pragma once

#include "core/base/json.h"

/* Appends a problem to `problems`, and returns it. The array owns it. `path` is relative to the spool. */
json_t *problem_add(json_t *problems, const char *code, const char *path, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Returns whether `path`, which is relative to `root`, is a regular file with the SHA-256 `digest`. If it is
 * not, appends a problem with the code "SUBJECT_removed", "SUBJECT_edited" or "unreadable". */
gboolean problem_check_file(json_t *problems, const char *subject, const char *root, const char *path,
                            const char *digest);

/* "PATH: message (code)" for each, on a line of its own and safe for a terminal. */
char *problems_text(const json_t *problems);
