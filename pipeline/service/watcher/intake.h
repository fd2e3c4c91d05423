/* Noticing work: inotify on incoming/ for speed, and scans of incoming/ and work/ for certainty. */
#pragma once

#include "core/spool/spool.h"
#include "service/watcher/queue.h"

typedef struct {
    const Spool *spool;
    Queue *queue;
    const char *prefix; /* only requests whose names start with it */
    char **lent;        /* when set, only these lent jobs, until each is checked */
    Fd events;          /* to poll; -1 when not watching */
    int watches[REQUEST_KINDS];
} Intake;

gboolean intake_watch(Intake *intake, GError **error);

/* Queues what the pending events name. Returns FALSE when some were lost, so that a scan is due. */
gboolean intake_read_events(Intake *intake);

/* Queues every request that waits, and every unfinished job that is not among `running` (a set of ids). */
gboolean intake_scan(Intake *intake, GHashTable *running, GError **error);

/* Queues an unfinished job for when its next try is due, and no sooner than `delay`. Takes the item. */
void intake_requeue(Intake *intake, Item *item, gint64 delay);
