/* What `assay show` prints for people. */
#pragma once

#include "core/base/json.h"

/* Each takes the JSON that --json would print. `ending` is a finished job's reply as text, or NULL. */
void show_job(const json_t *story, const char *ending);
void show_analysis(const json_t *analysis);
void show_version(const json_t *stored);

/* "LABEL: text" on one line, unless `text` is NULL or empty. */
void show_field(const char *label, const char *text);

/* Prints "LABEL:" and then `text`, indented so that a line of a user's text cannot be mistaken for Assay's
 * own output. */
void show_block(const char *label, const char *text);
