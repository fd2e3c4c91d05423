/* The end of a job: from work/ into history, the ledger and replies/. In order:
 *
 *   history_seal     manifest.json and SHA256SUMS, then the reply, kept beside the job: the outcome is fixed
 *   history_record   the ledger line, then the move to done/ or failed/
 *   history_answer   the reply, whose move out of work/ is also what ends the job
 *
 * Each step is durable before the next begins, and after a crash the last two can be repeated. */
#pragma once

#include "core/spool/manifest.h"
#include "core/spool/work.h"

/* Removes what an unfinished history_seal() left, so that the job's folder may change again. */
gboolean history_unseal(const Work *work, GError **error);

/* Adds "artifacts" to `manifest`. Its "reply" is the reply, whose "dir" says where the job goes. Files that
 * are not newer than JOB_CHECKED are taken to be synced. */
gboolean history_seal(const Spool *spool, const Work *work, json_t *manifest, GError **error);

/* `resumed` says that an earlier process sealed the job, and so may have written the line. Returns the reply.
 */
json_t *history_record(const Spool *spool, Work *work, gboolean resumed, GError **error);

/* A job that no request started (its `kind` is REQUEST_KINDS) just ends. */
gboolean history_answer(const Spool *spool, const Work *work, GError **error);
