#include "service/watcher/pool.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/outcome.h"
#include "core/base/process.h"
#include "sandbox/server.h"
#include "service/watcher/worker.h"

enum {
    GRACE_SECONDS = 5,
    /* After this long a worker gets no further job. That limits how long its resident stages hold memory and
     * database connections. */
    WORKER_SECONDS = 60
};

/* Reference-counted, so that a server which has been replaced keeps running until the workers that use it
 * have ended. */
typedef struct {
    SandboxServer *server;
} SharedServer;

typedef struct {
    pid_t pid;
    Fd channel;      /* the socket to the worker; -1 once it is dismissed */
    gint64 expires;  /* on the monotonic clock */
    QueueItem *item; /* NULL between jobs */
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
    /* A failure is ignored here. Without a shared server a stage starts its own, and if that fails too, the
     * reply says why. */
    SharedServer shared = {sandbox_server_start(pool->spool->settings, TRUE, NULL)};
    if (shared.server)
        pool->sandbox = g_rc_box_dup(sizeof shared, &shared);
}

static Worker *worker_at(const Pool *pool, guint index)
{
    return &g_array_index(pool->workers, Worker, index);
}

gboolean pool_has_room(const Pool *pool, gboolean for_batch)
{
    guint busy = g_hash_table_size(pool->jobs);
    if (busy != pool->size || for_batch)
        return busy < pool->size;
    for (guint i = 0; i < pool->workers->len; i++)
        if (worker_at(pool, i)->item && !item_is_batch(worker_at(pool, i)->item))
            return FALSE;
    return TRUE;
}

GHashTable *pool_jobs(const Pool *pool)
{
    return pool->jobs;
}

G_GNUC_NORETURN static void become_worker(const Pool *pool, pid_t watcher, int channel)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Leave the terminal's process group, so that Ctrl-C reaches only the watcher. Ignore SIGTTOU, which
     * could otherwise stop us for logging to the terminal from the background. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    if (getppid() == watcher)
        worker_serve(channel, pool->spool, pool->options,
                     pool->sandbox ? sandbox_server_fd(pool->sandbox->server) : -1);
    _exit(OUTCOME_RETRY);
}

static Worker *add_worker(Pool *pool, const Work *work)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    g_auto(Fd) channel = ends[0];
    g_auto(Fd) far_end = ends[1];
    pid_t watcher = getpid(), pid = fork();
    if (pid < 0)
        return NULL;
    if (pid == 0) {
        close(work->lock);
        become_worker(pool, watcher, far_end);
    }
    Worker worker = {.pid = pid,
                     .channel = g_steal_fd(&channel),
                     .expires = g_get_monotonic_time() + (gint64)WORKER_SECONDS * G_USEC_PER_SEC,
                     .sandbox = pool->sandbox ? g_rc_box_acquire(pool->sandbox) : NULL};
    g_array_append_val(pool->workers, worker);
    return worker_at(pool, pool->workers->len - 1);
}

static void dismiss(Worker *worker)
{
    /* Workers that were forked later have inherited this descriptor, so close() alone would not end the
     * connection. shutdown() does. */
    if (worker->channel >= 0 && shutdown(worker->channel, SHUT_RDWR) == 0)
        close(g_steal_fd(&worker->channel));
}

static gboolean is_ready(const Pool *pool, const Worker *worker)
{
    return !worker->item && worker->channel >= 0 && worker->sandbox == pool->sandbox &&
           g_get_monotonic_time() < worker->expires;
}

gboolean pool_start(Pool *pool, QueueItem *item, Work *work, GError **error)
{
    pool_warm_up(pool);
    Worker *worker = NULL;
    for (guint i = 0; !worker && i < pool->workers->len; i++)
        if (is_ready(pool, worker_at(pool, i)) && worker_assign(worker_at(pool, i)->channel, item, work))
            worker = worker_at(pool, i);
    if (!worker && !((worker = add_worker(pool, work)) && worker_assign(worker->channel, item, work)))
        return file_fail(error, "start a worker for", work->id);
    worker->item = item;
    g_hash_table_add(pool->jobs, item->job);
    return TRUE;
}

static QueueItem *take_item(Pool *pool, Worker *worker)
{
    if (worker->item)
        g_hash_table_remove(pool->jobs, worker->item->job);
    return g_steal_pointer(&worker->item);
}

/* Forgets a worker that has ended, and returns the item that it had, if any. */
static QueueItem *remove_worker(Pool *pool, guint index)
{
    Worker *worker = worker_at(pool, index);
    QueueItem *item = take_item(pool, worker);
    dismiss(worker);
    g_clear_pointer(&worker->sandbox, release_server);
    g_array_remove_index(pool->workers, index);
    return item;
}

QueueItem *pool_reap(Pool *pool, int *wait_status)
{
    QueueItem *item = NULL;
    for (guint i = pool->workers->len; !item && i-- > 0;) {
        Worker *worker = worker_at(pool, i);
        char outcome;
        if (worker->item && recv(worker->channel, &outcome, 1, MSG_DONTWAIT) == 1) {
            *wait_status = W_EXITCODE(outcome, 0);
            item = take_item(pool, worker);
        } else if (waitpid(worker->pid, wait_status, WNOHANG) > 0) {
            item = remove_worker(pool, i);
        } else if (!worker->item && !is_ready(pool, worker)) {
            dismiss(worker);
        }
    }
    return item;
}

void pool_free(Pool *pool)
{
    for (guint i = 0; i < pool->workers->len; i++) {
        dismiss(worker_at(pool, i));
        if (worker_at(pool, i)->item)
            kill(worker_at(pool, i)->pid, SIGTERM);
    }
    while (pool->workers->len > 0) {
        process_wait(worker_at(pool, 0)->pid, GRACE_SECONDS, NULL);
        QueueItem *item = remove_worker(pool, 0);
        g_clear_pointer(&item, item_free);
    }
    g_clear_pointer(&pool->sandbox, release_server);
    g_hash_table_unref(pool->jobs);
    g_array_unref(pool->workers);
    g_free(pool);
}
