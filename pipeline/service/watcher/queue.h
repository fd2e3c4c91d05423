/* What a watcher has yet to start, and in which order.
 *
 * Recipes, candidates and runs take turns, so that a flood of one kind starves no other. A batch's runs come
 * after all of those. Within a kind the oldest goes first, but in a long backlog every other turn goes to the
 * newest, whose sender is the likeliest to be waiting. */
#pragma once

#include "core/request/request.h"

typedef struct {
    RequestKind kind;
    char *name;       /* the request's */
    char *job;        /* NULL while the request is in incoming/ */
    int failures;     /* of the watcher's own tries at it, in a row */
    int deferrals;    /* times that another process had it */
    gboolean crashed; /* its last worker died */

    gint64 due; /* the queue's own, as are the rest */
    GSequenceIter *deferred;
} Item;

Item *item_new(RequestKind kind, const char *name, const char *job);
void item_free(Item *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Item, item_free)

gboolean item_is_batch(const Item *item);

typedef struct Queue Queue;

Queue *queue_new(void);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)

gboolean queue_has_job(const Queue *queue, const char *job);

/* Takes the item, to be started after `delay` microseconds. One that is queued already keeps its place. */
void queue_add(Queue *queue, Item *item, gint64 delay);

/* A request in incoming/ has changed, or a job has, so any wait for it ends. */
void queue_wake(Queue *queue, RequestKind kind, const char *name);
void queue_wake_job(Queue *queue, const char *job);

/* The next item that is due, now the caller's, or NULL. */
Item *queue_take(Queue *queue, gboolean batches_too);

/* Microseconds until the next deferred item is due, at most `longest`. */
gint64 queue_next_due(const Queue *queue, gint64 longest);

guint queue_length(const Queue *queue);
