#include "service/watcher/queue.h"

#include "core/spool/incoming.h"

enum {
    BATCH_LANE = REQUEST_KINDS,
    LONG_BACKLOG = 32,
};

struct Queue {
    GHashTable *items; /* owns every item */
    GQueue lanes[REQUEST_KINDS + 1];
    GSequence *deferred; /* by due time */
    guint next_lane;
    gboolean newest_next[REQUEST_KINDS];
};

QueueItem *item_new(RequestKind kind, const char *name, const char *job)
{
    QueueItem *item = g_new(QueueItem, 1);
    *item = (QueueItem){.kind = kind, .name = g_strdup(name), .job = g_strdup(job)};
    return item;
}

void item_free(QueueItem *item)
{
    g_free(item->name);
    g_free(item->job);
    g_free(item);
}

gboolean item_is_batch(const QueueItem *item)
{
    return item->kind >= REQUEST_KINDS || g_str_has_prefix(item->name, INCOMING_BATCH_PREFIX);
}

static guint item_hash(gconstpointer data)
{
    const QueueItem *item = data;
    return g_str_hash(item->job ? item->job : item->name);
}

static gboolean item_equal(gconstpointer first, gconstpointer second)
{
    const QueueItem *a = first, *b = second;
    return a->job || b->job ? g_strcmp0(a->job, b->job) == 0
                            : a->kind == b->kind && g_str_equal(a->name, b->name);
}

Queue *queue_new(void)
{
    Queue *queue = g_new0(Queue, 1);
    queue->items = g_hash_table_new_full(item_hash, item_equal, (GDestroyNotify)item_free, NULL);
    queue->deferred = g_sequence_new(NULL);
    return queue;
}

void queue_free(Queue *queue)
{
    for (size_t i = 0; i < G_N_ELEMENTS(queue->lanes); i++)
        g_queue_clear(&queue->lanes[i]);
    g_sequence_free(queue->deferred);
    g_hash_table_unref(queue->items);
    g_free(queue);
}

gboolean queue_has_job(const Queue *queue, const char *job)
{
    return g_hash_table_contains(queue->items, &(QueueItem){.job = (char *)job});
}

static void make_ready(Queue *queue, QueueItem *item)
{
    g_clear_pointer(&item->deferred, g_sequence_remove);
    g_queue_push_tail(&queue->lanes[item_is_batch(item) ? BATCH_LANE : item->kind], item);
}

static int compare_due(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    gint64 first = ((const QueueItem *)a)->due, second = ((const QueueItem *)b)->due;
    return (first > second) - (first < second);
}

void queue_add(Queue *queue, QueueItem *item, gint64 delay)
{
    if (g_hash_table_contains(queue->items, item)) {
        item_free(item);
        return;
    }
    g_hash_table_add(queue->items, item);
    item->due = g_get_monotonic_time() + delay;
    if (delay > 0)
        item->deferred = g_sequence_insert_sorted(queue->deferred, item, compare_due, NULL);
    else
        make_ready(queue, item);
}

static void wake(Queue *queue, const QueueItem *key)
{
    QueueItem *item = g_hash_table_lookup(queue->items, key);
    if (item && item->deferred)
        make_ready(queue, item);
}

void queue_wake(Queue *queue, RequestKind kind, const char *name)
{
    wake(queue, &(QueueItem){.kind = kind, .name = (char *)name});
}

void queue_wake_job(Queue *queue, const char *job)
{
    wake(queue, &(QueueItem){.job = (char *)job});
}

static QueueItem *first_deferred(const Queue *queue)
{
    return g_sequence_is_empty(queue->deferred) ? NULL
                                                : g_sequence_get(g_sequence_get_begin_iter(queue->deferred));
}

static QueueItem *take_in_turn(Queue *queue)
{
    for (guint tried = 0; tried < REQUEST_KINDS; tried++) {
        guint index = queue->next_lane++ % REQUEST_KINDS;
        GQueue *lane = &queue->lanes[index];
        if (lane->length == 0)
            continue;
        queue->newest_next[index] = lane->length > LONG_BACKLOG && !queue->newest_next[index];
        return queue->newest_next[index] ? g_queue_pop_tail(lane) : g_queue_pop_head(lane);
    }
    return NULL;
}

QueueItem *queue_take(Queue *queue, gboolean batches_too)
{
    gint64 now = g_get_monotonic_time();
    for (QueueItem *due; (due = first_deferred(queue)) && due->due <= now;)
        make_ready(queue, due);
    QueueItem *item = take_in_turn(queue);
    if (!item && batches_too)
        item = g_queue_pop_head(&queue->lanes[BATCH_LANE]);
    if (item)
        g_hash_table_steal(queue->items, item);
    return item;
}

gint64 queue_next_due(const Queue *queue, gint64 longest)
{
    const QueueItem *item = first_deferred(queue);
    return item ? CLAMP(item->due - g_get_monotonic_time(), 0, longest) : longest;
}

guint queue_length(const Queue *queue)
{
    return g_hash_table_size(queue->items);
}
