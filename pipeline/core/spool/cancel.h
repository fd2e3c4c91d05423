/* Asking for a job to be cancelled. The request to cancel is a mark: an empty dot file in incoming/, the only
 * place where senders may write. The mark stays until the job has its outcome, so any process that works on
 * the job sees it, now or after a restart. */
#pragma once

#include "core/spool/work.h"

#define CANCEL_PREFIX ".cancel-"

gboolean cancel_ask(const Spool *spool, RequestKind kind, const char *job, GError **error);

/* Whether the job has a mark that its sender or the spool's owner made. `dir` is the job's folder in
 * work/. */
gboolean cancel_is_asked(const char *dir, const json_t *envelope);

/* Removes the marks of a job that has its outcome. */
void cancel_forget(const Spool *spool, const json_t *envelope);

/* Has Ctrl-C mark a request that this process has sent. It would otherwise be saved by the next watcher, long
 * after its sender stopped the command. The caller goes on waiting, and gets a reply that says `cancelled`.
 */
void cancel_on_interrupt(const Spool *spool, RequestKind kind, const char *name);
