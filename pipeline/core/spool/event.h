/* Events: what a command did to the spool or read through it, recorded as a job that ran no stages. So each
 * has its folder in history and its ledger line, and `assay verify` covers it. Whoever adopts an event that
 * was killed removes it if it was not yet sealed, and finishes it if it was. */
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

/* The kinds whose whole effect is their ledger line, from which the catalog follows. */
#define EVENT_ARCHIVE "archive"
#define EVENT_RESTORE "restore"
#define EVENT_DATASET "dataset"
#define EVENT_ACKNOWLEDGE "acknowledge"

/* Records the event durably, and returns its job's id. Needs spool_prepare_writes(). */
char *event_record(const Spool *spool, const Event *event, GError **error);

/* Takes a sealed event into history, and returns its reply. `resumed` is as for history_record(). An event
 * that accepts a held run also publishes that here, so that a kill cannot part the record from its effect. */
json_t *event_finish(const Spool *spool, Work *work, gboolean resumed, GError **error);

/* Deals with the events that were killed. A watcher would do the same, but there may be none. */
gboolean event_finish_earlier(const Spool *spool, GError **error);
