/* The order in which a watcher starts its work. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/spool/incoming.h"
#include "service/watcher/queue.h"

#define HOUR ((gint64)3600 * G_USEC_PER_SEC)

static void add(Queue *queue, RequestKind kind, const char *name, gint64 delay)
{
    queue_add(queue, item_new(kind, name, NULL), delay);
}

/* The names of the next items, at most `count`, each followed by a space. */
static void assert_next(Queue *queue, int count, gboolean batches_too, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (QueueItem *item; count-- > 0 && (item = queue_take(queue, batches_too)); item_free(item))
        g_string_append_printf(names, "%s ", item->name);
    assert_string_equal(names->str, expected);
}

static void kinds_take_turns_and_a_batch_comes_last(G_GNUC_UNUSED void **state)
{
    g_autoptr(Queue) queue = queue_new();
    add(queue, REQUEST_RUN, INCOMING_BATCH_PREFIX "1", 0);
    add(queue, REQUEST_RECIPE, "recipe1", 0);
    add(queue, REQUEST_RECIPE, "recipe2", 0);
    add(queue, REQUEST_RUN, "run", 0);
    add(queue, REQUEST_CANDIDATE, "candidate", 0);
    assert_next(queue, 9, FALSE, "recipe1 candidate run recipe2 ");
    assert_next(queue, 9, TRUE, INCOMING_BATCH_PREFIX "1 ");
}

static void a_long_backlog_is_served_from_both_ends(G_GNUC_UNUSED void **state)
{
    g_autoptr(Queue) queue = queue_new();
    for (int i = 1; i <= 100; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        add(queue, REQUEST_RUN, name, 0);
    }
    assert_next(queue, 4, TRUE, "100 1 99 2 ");
}

static void a_request_is_queued_once_and_a_change_ends_its_wait(G_GNUC_UNUSED void **state)
{
    g_autoptr(Queue) queue = queue_new();
    add(queue, REQUEST_RECIPE, "half", HOUR);
    add(queue, REQUEST_RECIPE, "half", 0);
    assert_int_equal(queue_length(queue), 1);
    queue_wake(queue, REQUEST_RUN, "half");
    assert_next(queue, 9, TRUE, "");
    queue_wake(queue, REQUEST_RECIPE, "half");
    assert_next(queue, 9, TRUE, "half ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kinds_take_turns_and_a_batch_comes_last),
                                       cmocka_unit_test(a_long_backlog_is_served_from_both_ends),
                                       cmocka_unit_test(a_request_is_queued_once_and_a_change_ends_its_wait)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
