/* Lending a batch's jobs to the tasks of a Slurm array. This host makes each job and holds it (see work.h); a
 * task runs the stages that check, writing only inside the job; this host commits it and writes the ledger.
 * Each task has a fixed share, so no lock has to work between hosts.
 *
 *   batches/ID/shares.json   an array, for each task, of job ids
 *
 * The functions that take a Batch need it located. */
#pragma once

#include "service/nightly/batch.h"

/* Waits for the tasks that an interrupted process left at work, and concludes what they checked. */
gboolean lending_collect(Batch *batch, GError **error);

/* Lends every unanswered run that no watcher is working on, and collects. What is left has its `loss`. */
gboolean lending_run(Batch *batch, GError **error);

/* After lending_collect(), each hands the jobs that are still lent to this host's watchers: to be run, or to
 * be recorded as failed. */
gboolean lending_recall(const Batch *batch, GError **error);
gboolean lending_give_up(const Batch *batch, GError **error);

/* The ids of one task's jobs. */
char **lending_share(const Spool *spool, const char *batch, guint task, GError **error);
