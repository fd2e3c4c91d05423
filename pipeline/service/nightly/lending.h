/* Lending a batch's jobs to the tasks of a Slurm array. This host makes each job and holds it (see work.h); a
 * task runs the stages that check, writing only inside the job; this host commits it and writes the ledger.
 * Each task has a fixed share, so no lock has to work between hosts.
 *
 *   batches/ID/shares.json   an array, for each task, of job ids
 *
 * Call batch_locate() before any function here that takes a Batch. */
#pragma once

#include "service/nightly/batch.h"

/* Waits for any tasks that are still running, such as those of an interrupted `assay run --all`, and commits
 * and records each job that they have checked. */
gboolean lending_collect(Batch *batch, GError **error);

/* Lends every unanswered run that no watcher is working on, submits the array, and waits as lending_collect()
 * does. Each run that no task finished gets its `loss`. */
gboolean lending_run(Batch *batch, GError **error);

/* Call one of these after lending_collect(), for the jobs that are still lent. lending_recall() hands them
 * back to this host's watchers to run. lending_give_up() has them recorded as failed. */
gboolean lending_recall(const Batch *batch, GError **error);
gboolean lending_give_up(const Batch *batch, GError **error);

/* The ids of one task's jobs. */
char **lending_share(const Spool *spool, const char *batch, guint task, GError **error);
