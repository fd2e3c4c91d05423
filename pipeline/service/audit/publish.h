/* `assay accept` and `assay reports`, which copy a finished job's reports out of history. Each fails with
 * OUTCOME_REJECT for a job that is unknown, whose files have been changed, or whose reports `assay gc` has
 * freed. */
#pragma once

#include "core/spool/spool.h"

/* `assay accept`: makes a held run's reports the latest, and records who did so and why. The run must be the
 * analysis's last. `author` and `reason` may be NULL. Returns {job, accepted, analysis: {id, version},
 * latest}. */
json_t *publish_held_run(const Spool *spool, const char *job, const char *author, const char *reason,
                         GError **error);

/* Makes the job's copies in outputs/ again, also for a job that was rejected. Returns {job, outputs}. */
json_t *publish_outputs(const Spool *spool, const char *job, GError **error);
