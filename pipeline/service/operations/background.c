#include "service/operations/background.h"

#include "service/optimize/optimize.h"

enum {
    AWAITED_AT_ONCE = 2
};

/* Never freed, since the threads may still be running while the process exits. */
static struct {
    GMutex lock;
    GThreadPool *waiters;
    json_t *optimizations; /* by analysis */
    guint progress;
} shared;

typedef struct {
    char *spool_root;
    Ticket *ticket;
    json_t *brief;
} Task;

static Task *task_new(const Spool *spool, Ticket *ticket, json_t *brief)
{
    Task *task = g_new(Task, 1);
    *task = (Task){g_strdup(spool->root), ticket, json_deep_copy(brief)};
    return task;
}

static void task_free(Task *task)
{
    g_free(task->spool_root);
    g_clear_pointer(&task->ticket, ticket_free);
    json_decref(task->brief);
    g_free(task);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

static void await_reply(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    g_autoptr(Task) task = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Spool) spool = spool_open(task->spool_root, &error);
    json_decref(spool ? client_wait(spool, task->ticket, &error) : NULL);
    if (error)
        complain_error(error);
}

void background_await(const Spool *spool, Ticket *ticket)
{
    g_mutex_lock(&shared.lock);
    if (!shared.waiters)
        shared.waiters = g_thread_pool_new(await_reply, NULL, AWAITED_AT_ONCE, FALSE, NULL);
    g_thread_pool_push(shared.waiters, task_new(spool, ticket, NULL), NULL);
    g_mutex_unlock(&shared.lock);
}

static const char *analysis_of(const json_t *brief)
{
    return json_text(json_object_get(brief, "analysis"), "id");
}

static void note_attempt(json_t *attempt, gpointer brief)
{
    g_mutex_lock(&shared.lock);
    json_t *state = json_object_get(shared.optimizations, analysis_of(brief));
    json_array_append_new(json_object_get(state, "attempts"), json_deep_copy(attempt));
    shared.progress++;
    g_mutex_unlock(&shared.lock);
}

static gpointer run_loop(gpointer data)
{
    g_autoptr(Task) task = data;
    json_t *brief = task->brief;
    g_autoptr(GError) error = NULL;
    g_autoptr(Spool) spool = spool_open(task->spool_root, &error);
    g_autoptr(json_t) result =
        spool ? optimize_loop(spool, brief, spool->settings->agent.command, note_attempt, brief, &error)
              : NULL;

    g_mutex_lock(&shared.lock);
    json_t *state = json_object_get(shared.optimizations, analysis_of(brief));
    json_object_del(state, "running");
    json_put_text(state, "status", json_text_or(result, "status", "error"));
    json_put_text(state, "message", result ? json_text(result, "message") : error->message);
    shared.progress++;
    g_mutex_unlock(&shared.lock);
    return NULL;
}

void background_optimize(const Spool *spool, json_t *brief)
{
    g_mutex_lock(&shared.lock);
    if (!shared.optimizations)
        shared.optimizations = json_object();
    if (!json_flag(json_object_get(shared.optimizations, analysis_of(brief)), "running")) {
        json_object_set_new(shared.optimizations, analysis_of(brief),
                            json_pack("{sb s[]}", "running", TRUE, "attempts"));
        shared.progress++;
        g_thread_unref(g_thread_new("optimize", run_loop, task_new(spool, NULL, brief)));
    }
    g_mutex_unlock(&shared.lock);
}

json_t *background_optimization(const char *id)
{
    g_mutex_lock(&shared.lock);
    json_t *copy = json_deep_copy(json_object_get(shared.optimizations, id));
    g_mutex_unlock(&shared.lock);
    return copy;
}

guint background_progress(void)
{
    g_mutex_lock(&shared.lock);
    guint progress = shared.progress;
    g_mutex_unlock(&shared.lock);
    return progress;
}
