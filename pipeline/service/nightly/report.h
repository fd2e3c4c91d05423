/* What became of a batch: {batch, started_at, finished_at, resumed, counts, runs}. Each of `runs` is that
 * run's reply with its `title` and `latest`, or has the status "lost". docs/operating.md has the keys. */
#pragma once

#include "service/nightly/batch.h"

/* Every run must have its reply or its loss. */
json_t *report_build(const Batch *batch);

/* One member of `runs`. */
json_t *report_run(const Batch *batch, const Run *run);

gboolean report_all_ran(const json_t *report);

/* For people: the runs that need attention, then the counts. Not yet safe for a terminal. */
char *report_text(const Spool *spool, const json_t *report);
