/* Asking that a job be cancelled. The mark is an empty dot file in incoming/, where senders may write, and it
 * stays until the job has its outcome. So it holds whoever works on the job, then or later. */
#pragma once

#include "core/spool/work.h"

#define CANCEL_PREFIX ".cancel-"

gboolean cancel_ask(const Spool *spool, RequestKind kind, const char *job, GError **error);

/* Whether the job's sender or the spool's owner has asked. `dir` is the job's folder in work/. */
gboolean cancel_is_asked(const char *dir, const json_t *envelope);

/* Removes the marks of a job that has its outcome. */
void cancel_forget(const Spool *spool, const json_t *envelope);

/* From the first until the second, Ctrl-C asks to cancel the request that client_send() named `name`. The
 * caller goes on waiting, and gets the reply that says so; a second Ctrl-C ends it at once. The second
 * function says whether Ctrl-C came, and leaves the mark unless the request was `answered`. */
void cancel_on_interrupt(const Spool *spool, RequestKind kind, const char *name);
gboolean cancel_end_interrupt(gboolean answered);
