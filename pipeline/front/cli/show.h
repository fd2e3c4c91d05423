/* What `assay show` prints for people. */
#pragma once

#include "core/base/json.h"

/* Each takes the JSON that --json would print. */
void show_job(const json_t *story, const char *ending);
void show_analysis(const json_t *analysis);
void show_version(const json_t *stored);

/* "LABEL: text" on one line, unless `text` is NULL or empty. */
void show_field(const char *label, const char *text);

/* "LABEL:", then `text` indented, so that none of its lines passes for one of ours. */
void show_block(const char *label, const char *text);
