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

/* Removes the files that an interrupted history_seal() left, so that the job can be sealed afresh. */
gboolean history_unseal(const Work *work, GError **error);

/* Hashes the job's files into the "artifacts" of `manifest`, and writes that. The "dir" of its "reply" says
 * where the job will go. Files that are older than JOB_CHECKED were synced before it, and are not synced
 * again. */
gboolean history_seal(const Spool *spool, const Work *work, json_t *manifest, GError **error);

/* Returns the reply. `resumed` says that an earlier process sealed the job, so that its ledger line may be
 * there already. */
json_t *history_record(const Spool *spool, Work *work, gboolean resumed, GError **error);

/* Delivers the reply. An event (its `kind` is REQUEST_KINDS) has no sender, so its reply is only removed. */
gboolean history_answer(const Spool *spool, const Work *work, GError **error);
