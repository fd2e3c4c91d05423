/* An event is something that a command did, such as `assay gc` or `assay query`, recorded as a job that ran
 * no stages. Like any job it has a folder in history and a ledger line, so `assay verify` covers it. If the
 * command is killed, the next process to find the event finishes it if it was sealed (see history.h), and
 * removes it otherwise. */
#pragma once

#include "core/spool/history.h"

typedef struct {
    const char *kind;      /* the command, such as "gc"; never a request's kind */
    const json_t *request; /* what was asked for, with any `author` and `reason` */
    /* The reply's `status`, and whatever else history should hold. With `reply.reasons` it goes to failed/.
     */
    Manifest manifest;
    const char *filename, *text; /* a further file for the job; may be NULL */
} Event;

/* These kinds change nothing but the ledger. They take effect because the catalog is worked out from it. */
#define EVENT_ARCHIVE "archive"
#define EVENT_RESTORE "restore"
#define EVENT_DATASET "dataset"
#define EVENT_ACKNOWLEDGE "acknowledge"

/* Records the event durably, and returns its job's id. Needs spool_prepare_writes(). */
char *event_record(const Spool *spool, const Event *event, GError **error);

/* Moves a sealed event into history, and returns its reply. `resumed` is as for history_record(). For `assay
 * accept`, this also makes the held run's reports the latest. Doing that here means that it is repeated after
 * a kill, so the ledger never records an acceptance that did not happen. */
json_t *event_finish(const Spool *spool, Work *work, gboolean resumed, GError **error);

/* Finishes or removes the events of commands that were killed. A watcher does the same, but none may be
 * running. */
gboolean event_finish_earlier(const Spool *spool, GError **error);
