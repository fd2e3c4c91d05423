/* A watcher's worker processes, and the warm sandbox server that they share. */
#pragma once

#include "core/spool/work.h"
#include "service/watcher/queue.h"
#include "service/watcher/watcher.h"

typedef struct Pool Pool;

/* `options` must outlive it. */
Pool *pool_new(Spool *spool, const WatcherOptions *options);

/* Stops the workers. Their jobs stay in work/, for the next watcher. */
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

/* Starts the sandbox server, or replaces one that has died or is out of date. */
void pool_warm_up(Pool *pool);

/* Whether a job may start. When batches fill the pool, there is room for one job more that is not a batch's.
 */
gboolean pool_has_room(const Pool *pool, gboolean for_batch);

/* The ids of the jobs being worked on, as a set. */
GHashTable *pool_jobs(const Pool *pool);

/* Takes the item unless it fails. The worker shares the job's lock, so the caller may free `work`. */
gboolean pool_start(Pool *pool, Item *item, Work *work, GError **error);

/* An item whose try has ended, now the caller's, or NULL. Also dismisses workers that are due to be replaced.
 */
Item *pool_reap(Pool *pool, int *wait_status);
