/* A job's trials, as far as its stages have got with them. */
#pragma once

#include "core/base/json.h"

/* The plan's trials, each with what was fetched for it and how its script ended. NULL without a plan. */
json_t *trials_describe(const char *job_dir);

/* The path, relative to the job, of a part (TRIAL_OUTPUTS, say) of the trial whose reports are the job's. */
char *trials_result_path(const char *job_dir, const char *part);

gboolean trials_remove_inputs(const char *job_dir, GError **error);
