/* What a watcher has yet to start, and in which order.
 *
 * Recipes, candidates and runs take turns, so that a flood of one kind cannot hold up the others. A batch's
 * runs come after all of those. Within a kind the oldest goes first. In a long backlog every second turn goes
 * to the newest instead, since its sender is the most likely to be still waiting. */
#pragma once

#include "core/request/request.h"

typedef struct {
    RequestKind kind;
    char *name;       /* the request's filename */
    char *job;        /* NULL while the request is in incoming/ */
    int failures;     /* how many of this watcher's tries at it have failed */
    int deferrals;    /* how often another process was found to have the job locked */
    gboolean crashed; /* its last worker died */

    gint64 due; /* only queue.c uses this member and the next */
    GSequenceIter *deferred;
} QueueItem;

QueueItem *item_new(RequestKind kind, const char *name, const char *job);
void item_free(QueueItem *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QueueItem, item_free)

gboolean item_is_batch(const QueueItem *item);

typedef struct Queue Queue;

Queue *queue_new(void);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)

gboolean queue_has_job(const Queue *queue, const char *job);

/* Takes ownership of the item, which becomes due after `delay` microseconds. If the same request or job is
 * queued already, that one keeps its place and this one is freed. */
void queue_add(Queue *queue, QueueItem *item, gint64 delay);

/* Each makes a deferred item due at once: a request whose file has changed, or a job that was cancelled. */
void queue_wake(Queue *queue, RequestKind kind, const char *name);
void queue_wake_job(Queue *queue, const char *job);

/* Removes and returns the next item that is due, or NULL. The caller then owns it. */
QueueItem *queue_take(Queue *queue, gboolean batches_too);

/* Microseconds until the next deferred item is due, at most `longest`. */
gint64 queue_next_due(const Queue *queue, gint64 longest);

guint queue_length(const Queue *queue);
