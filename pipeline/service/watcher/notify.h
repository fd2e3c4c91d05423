/* Telling the operator's command ([notify] command) of a run's failure and findings. */
#pragma once

#include "core/spool/spool.h"

/* Runs the command once for each. Its failure is logged, and changes nothing of the job. */
void notify_run(const Spool *spool, const json_t *json);
