/* Runs the operator's [notify] command for a run that failed or has findings. */
#pragma once

#include "core/spool/spool.h"

/* `json` is the run's reply. The command runs once for a failure, and once for each finding that is not
 * acknowledged. If it fails, that is logged and the job is not affected. */
void notify_run(const Spool *spool, const json_t *json);
