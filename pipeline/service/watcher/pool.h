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

/* Whether another job may start. When a batch's runs occupy every worker, one more job may start if it is not
 * a batch's, so that an agent need not wait. */
gboolean pool_has_room(const Pool *pool, gboolean for_batch);

/* The ids of the jobs being worked on, as a set. */
GHashTable *pool_jobs(const Pool *pool);

/* Gives the job to a worker. On success the pool owns the item. The worker gets its own descriptor of the
 * job's lock, so the caller may free `work`. */
gboolean pool_start(Pool *pool, QueueItem *item, Work *work, GError **error);

/* Returns an item whose worker has finished with it or died, or NULL if there is none. The caller then owns
 * it. Also dismisses idle workers that have expired or use an old sandbox server. */
QueueItem *pool_reap(Pool *pool, int *wait_status);
