/* Finds work for the watcher's queue. inotify reports new requests at once. Scans of incoming/ and work/ find
 * whatever it misses. */
#pragma once

#include "core/spool/spool.h"
#include "service/watcher/queue.h"

typedef struct {
    const Spool *spool;
    Queue *queue;
    const char *prefix; /* only requests whose names start with it */
    /* in a Slurm task, the ids of its jobs. Only those are queued, until their checks are over */
    char **lent;
    Fd events; /* the inotify descriptor; -1 when not watching */
    int watches[REQUEST_KINDS];
} Intake;

gboolean intake_watch(Intake *intake, GError **error);

/* Reads the pending inotify events, and queues the requests that they name. Returns FALSE when events were
 * lost, so that the caller must scan. */
gboolean intake_read_events(Intake *intake);

/* Queues every request that waits, and every unfinished job that is not among `running` (a set of ids). */
gboolean intake_scan(Intake *intake, GHashTable *running, GError **error);

/* Queues an unfinished job to start when its next try is due, but not before `delay` microseconds. Takes
 * ownership of the item. */
void intake_requeue(Intake *intake, QueueItem *item, gint64 delay);
