/* Freeing the bulky files of old jobs. They are first listed in a job of kind "gc", which has its ledger line
 * like any other, and only then removed. So it may be killed anywhere, and the next one does the rest. */
#pragma once

#include "core/spool/spool.h"

/* {dry_run, keep_days, before, freed: {jobs, files, bytes}, jobs: [{job, files, bytes}], job, problems}.
 * `job` is the gc job, when there was anything to free. A job that is not as it was written is left whole, as
 * evidence, and named in `problems` (see problem.h). */
json_t *prune_history(const Spool *spool, gint64 keep_days, gboolean dry_run, GError **error);
