#include "watcher/pool.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/outcome.h"
#include "base/process.h"
#include "base/text.h"
#include "sandbox/server.h"
#include "watcher/worker.h"

enum {
    GRACE_SECONDS = 5
};

/* Counted, so that a server which is replaced lasts until its jobs have ended. */
typedef struct {
    SandboxServer *server;
} SharedServer;

typedef struct {
    pid_t pid;
    Item *item;
    SharedServer *sandbox;
} Worker;

struct Pool {
    Spool *spool;
    guint size;
    const WatcherOptions *options;
    GArray *workers;
    GHashTable *jobs;
    SharedServer *sandbox;
};

static void stop_server(gpointer shared)
{
    sandbox_server_free(((SharedServer *)shared)->server);
}

static void release_server(SharedServer *shared)
{
    g_rc_box_release_full(shared, stop_server);
}

Pool *pool_new(Spool *spool, const WatcherOptions *options)
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){.spool = spool,
                   .size = (guint)options->workers,
                   .options = options,
                   .workers = g_array_new(FALSE, FALSE, sizeof(Worker)),
                   .jobs = g_hash_table_new(g_str_hash, g_str_equal)};
    return pool;
}

void pool_warm_up(Pool *pool)
{
    if (pool->sandbox && !sandbox_server_stale(pool->sandbox->server, pool->spool->settings))
        return;
    g_clear_pointer(&pool->sandbox, release_server);
    /* Without one, a stage starts its own, and tells the sender why if it cannot either. */
    SharedServer shared = {sandbox_server_start(pool->spool->settings, TRUE, NULL)};
    if (shared.server)
        pool->sandbox = g_rc_box_dup(sizeof shared, &shared);
}

gboolean pool_has_room(const Pool *pool, gboolean for_batch)
{
    if (pool->workers->len != pool->size || for_batch)
        return pool->workers->len < pool->size;
    for (guint i = 0; i < pool->workers->len; i++)
        if (!item_is_batch(g_array_index(pool->workers, Worker, i).item))
            return FALSE;
    return TRUE;
}

GHashTable *pool_jobs(const Pool *pool)
{
    return pool->jobs;
}

static void log_reply(const Item *item, const json_t *reply)
{
    const json_t *analysis = json_object_get(reply, "analysis");
    const json_t *reason = json_array_get(json_object_get(reply, "reasons"), 0);
    g_autofree char *name = text_one_line(item->name, 100);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s: %s", item->job, name, json_text(reply, "status"));
    if (analysis)
        g_string_append_printf(line, " %s v%d", json_text(analysis, "id"),
                               (int)json_count(analysis, "version"));
    if (reason)
        g_string_append_printf(line, " (%s: %s)", json_text(reply, "stage"), json_text(reason, "code"));
    fprintf(stderr, "%s\n", line->str);
}

static Outcome work_on(const Pool *pool, const Item *item, Work *work)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigprocmask(SIG_SETMASK, &stop, NULL);
    if (item->crashed)
        worker_note_crash(pool->spool, work);
    g_autoptr(GError) error = NULL;
    int sandbox_fd = pool->sandbox ? sandbox_server_fd(pool->sandbox->server) : -1;
    gboolean checked = worker_check(pool->spool, work, sandbox_fd, &error);
    if (checked && pool->options->lent)
        return complain(OUTCOME_OK, "job %s is checked", work->id);
    /* What remains is short, and better finished than left to the next watcher. */
    sigaddset(&stop, SIGTERM);
    sigprocmask(SIG_SETMASK, &stop, NULL);
    json_auto_t *reply = checked ? worker_conclude(pool->spool, work, &error) : NULL;
    if (!reply)
        return complain(OUTCOME_RETRY, "job %s waits to try again: %s", work->id, error->message);
    if (!pool->options->quiet)
        log_reply(item, reply);
    return OUTCOME_OK;
}

gboolean pool_start(Pool *pool, Item *item, Work *work, GError **error)
{
    pool_warm_up(pool);
    pid_t watcher = getpid(), pid = fork();
    if (pid < 0)
        return file_fail(error, "start a worker for", work->id);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        /* Ctrl-C is the watcher's to handle, and a worker outside the terminal's group must still log. */
        setpgid(0, 0);
        signal(SIGTTOU, SIG_IGN);
        signal(SIGTERM, SIG_DFL);
        _exit((int)(getppid() == watcher ? work_on(pool, item, work) : OUTCOME_RETRY));
    }
    Worker worker = {pid, item, pool->sandbox ? g_rc_box_acquire(pool->sandbox) : NULL};
    g_array_append_val(pool->workers, worker);
    g_hash_table_add(pool->jobs, item->job);
    return TRUE;
}

static Item *retire(Pool *pool, guint index)
{
    Worker worker = g_array_index(pool->workers, Worker, index);
    g_array_remove_index_fast(pool->workers, index);
    g_hash_table_remove(pool->jobs, worker.item->job);
    g_clear_pointer(&worker.sandbox, release_server);
    return worker.item;
}

Item *pool_reap(Pool *pool, int *wait_status)
{
    for (guint i = 0; i < pool->workers->len; i++)
        if (waitpid(g_array_index(pool->workers, Worker, i).pid, wait_status, WNOHANG) > 0)
            return retire(pool, i);
    return NULL;
}

void pool_free(Pool *pool)
{
    for (guint i = 0; i < pool->workers->len; i++)
        kill(g_array_index(pool->workers, Worker, i).pid, SIGTERM);
    while (pool->workers->len > 0) {
        process_wait(g_array_index(pool->workers, Worker, 0).pid, GRACE_SECONDS, NULL);
        item_free(retire(pool, 0));
    }
    g_clear_pointer(&pool->sandbox, release_server);
    g_hash_table_unref(pool->jobs);
    g_array_unref(pool->workers);
    g_free(pool);
}
