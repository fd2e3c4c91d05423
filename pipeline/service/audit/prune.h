/* `assay gc`: frees the bulky files of old jobs. It first records the list of those files in an event of kind
 * "gc", and removes them only after that. So if it is killed, every missing file is accounted for, and the
 * next gc removes the rest. */
#pragma once

#include "core/spool/spool.h"

/* {dry_run, keep_days, before, freed: {jobs, files, bytes}, jobs: [{job, files, bytes}], job, problems}.
 * `job` is the gc job, when there was anything to free. A job that is not as it was written is left whole, as
 * evidence, and named in `problems` (see problem.h). */
json_t *prune_history(const Spool *spool, gint64 keep_days, gboolean dry_run, GError **error);
