/* A place where the spool is not as it was written: {code, path, message}. docs/auditing.md has the codes. */
#pragma once

#include "core/base/json.h"

/* Appends one to `problems` and returns it (still the array's). `path` is relative to the spool. */
json_t *problem_add(json_t *problems, const char *code, const char *path, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Appends "SUBJECT_removed", "SUBJECT_edited" or "unreadable" unless `path` in `root` is a regular file with
 * the SHA-256 `digest`. Returns whether it is. */
gboolean problem_check_file(json_t *problems, const char *subject, const char *root, const char *path,
                            const char *digest);

/* "PATH: message (code)" for each, on a line of its own and safe for a terminal. */
char *problems_text(const json_t *problems);
