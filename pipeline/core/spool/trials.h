/* A job's trials, read from whichever files its stages have written so far. */
#pragma once

#include "core/base/json.h"

/* The plan's trials, each with what was fetched for it and how its script ended. NULL without a plan. */
json_t *trials_describe(const char *job_dir);

/* One trial's reports are the job's result. This is the path, relative to the job's folder, of a part of that
 * trial, such as TRIAL_OUTPUTS. */
char *trials_result_path(const char *job_dir, const char *part);

gboolean trials_remove_inputs(const char *job_dir, GError **error);
