/* One job's story, finished or running: its manifest and its reply as one object.
 *
 *   job, dir, kind, name, user, received_at, finished_at, title
 *   status           the reply's, or "running", with `progress` (see client_describe_progress)
 *   stages           [{name, started_at, seconds, exit}]; a running job's last one has only the first two
 *   stage, reasons, warnings, findings, analysis, tables, comparison, outputs, ...   as in the reply
 *   trials           [{name, recipe, data, rows, bytes, status, seconds, error, outputs, log, values,
 *                      inputs: [{filename, sql, estimate, count, rows, bytes, seconds, path}]}]
 *   database, snapshot_time, runtime, isolation, settings, assay_version              as in the manifest
 *
 * Paths are relative to the spool, and only those of files that are still there; `pruned` is true when some
 * are not. Keys that do not apply are left out. */
#pragma once

#include "core/spool/spool.h"

/* An unknown job is an OUTCOME_REJECT error. */
json_t *story_of_job(const Spool *spool, const char *job, GError **error);

/* The jobs in progress, oldest first, each as {job, kind, name, user, received_at, status, progress,
 * analysis, title}. */
json_t *story_list_running(const Spool *spool, GError **error);
