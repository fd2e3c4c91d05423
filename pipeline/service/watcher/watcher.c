#include "service/watcher/watcher.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/process.h"
#include "core/spool/incoming.h"
#include "core/spool/presence.h"
#include "service/watcher/attempts.h"
#include "service/watcher/intake.h"
#include "service/watcher/pool.h"

#define SECONDS(count) ((gint64)((count)*G_USEC_PER_SEC))
/* How often to scan for work that inotify cannot report: requests written over NFS, and the jobs of a process
 * that died. */
#define SCAN_INTERVAL SECONDS(5)
/* How soon to look again at a request that is still being written, and at a job that another process has
 * locked. */
#define UNFINISHED_INTERVAL SECONDS(0.25)
#define BUSY_INTERVAL SECONDS(0.02)

typedef struct {
    Spool *spool;
    const WatcherOptions *options;
    Intake intake;
    Pool *pool;
    gint64 next_scan;
    gboolean settings_broken;
    Outcome outcome;
} Watcher;

/* Queues an item again, to start after `delay`. With `once` the watcher has to exit at some point, so it
 * gives up on an item that keeps failing. */
static void retry_later(Watcher *watcher, QueueItem *item, gint64 delay)
{
    const Settings *settings = watcher->spool->settings;
    if (watcher->options->once && item->failures > settings->retry.attempts + 3) {
        watcher->outcome = complain(OUTCOME_RETRY, "leaving %s for the next watcher", item->name);
        item_free(item);
    } else if (item->job) {
        intake_requeue(&watcher->intake, item, delay);
    } else {
        queue_add(watcher->intake.queue, item, delay);
    }
}

/* Claims or adopts the item's job, and returns it locked. Returns NULL when the job cannot start now. `delay`
 * is then positive if it is worth trying again after that long. */
static Work *take_up(const Watcher *watcher, QueueItem *item, gint64 *delay, GError **error)
{
    const Spool *spool = watcher->spool;
    if (!item->job) {
        IncomingState state = incoming_state(spool, item->kind, item->name);
        *delay = state == INCOMING_UNFINISHED ? UNFINISHED_INTERVAL : 0;
        return state == INCOMING_READY ? work_claim(spool, item->kind, item->name, error) : NULL;
    }
    gboolean busy;
    g_autoptr(Work) work = work_adopt(spool, item->job, &busy, error);
    if (work_is_lent(spool, item->job) != (watcher->options->lent != NULL))
        return NULL;
    item->deferrals += busy;
    *delay = busy ? MIN(BUSY_INTERVAL * item->deferrals, SCAN_INTERVAL) : 0;
    return g_steal_pointer(&work);
}

static void start_item(Watcher *watcher, QueueItem *item)
{
    g_autoptr(GError) error = NULL;
    gint64 delay = 0;
    g_autoptr(Work) work = take_up(watcher, item, &delay, &error);
    if (work && !item->job)
        item->job = g_strdup(work->id);
    if (work && pool_start(watcher->pool, item, work, &error))
        return;
    if (error) {
        complain_error(error);
        delay = attempts_delay(watcher->spool->settings, ++item->failures);
        /* A claim that failed halfway has left a job in work/. */
        watcher->next_scan = MIN(watcher->next_scan, g_get_monotonic_time() + delay);
    }
    if (delay > 0)
        retry_later(watcher, item, delay);
    else
        item_free(item);
}

/* Returns FALSE when assay.conf cannot be read, and then no job starts. Going on with the old settings would
 * be wrong, since the edit may have been meant to forbid something. */
static gboolean reload_settings(Watcher *watcher)
{
    g_autoptr(GError) error = NULL;
    gboolean broken = !spool_reload(watcher->spool, &error);
    if (broken && !watcher->settings_broken)
        complain(OUTCOME_USAGE, "%s. No job starts until that is mended", error->message);
    if (broken && watcher->options->once)
        watcher->outcome = outcome_of_error(error);
    watcher->settings_broken = broken;
    return !broken;
}

static void start_jobs(Watcher *watcher)
{
    Queue *queue = watcher->intake.queue;
    if (queue_length(queue) == 0 || !pool_has_room(watcher->pool, FALSE) || !reload_settings(watcher))
        return;
    for (QueueItem *item; pool_has_room(watcher->pool, FALSE) &&
                          (item = queue_take(queue, pool_has_room(watcher->pool, TRUE)));)
        start_item(watcher, item);
}

static void reap_workers(Watcher *watcher)
{
    int status;
    for (QueueItem *item; (item = pool_reap(watcher->pool, &status));) {
        if (status == 0) {
            item_free(item);
            continue;
        }
        item->crashed = !WIFEXITED(status) || WEXITSTATUS(status) != OUTCOME_RETRY;
        g_autofree char *how = process_describe(status);
        if (item->crashed)
            complain(OUTCOME_FAULT, "the worker for job %s ended with %s", item->job, how);
        retry_later(watcher, item, attempts_delay(watcher->spool->settings, ++item->failures));
    }
}

static void scan(Watcher *watcher)
{
    g_autoptr(GError) error = NULL;
    if (!intake_scan(&watcher->intake, pool_jobs(watcher->pool), &error)) {
        Outcome outcome = complain_error(error);
        if (watcher->options->once)
            watcher->outcome = outcome;
    }
    watcher->next_scan = g_get_monotonic_time() + SCAN_INTERVAL;
}

/* Whether a watcher with `once` has nothing left to do. It scans one last time to be sure. After a failure it
 * does not, because the scan would keep finding the item that it gave up on. */
static gboolean is_drained(Watcher *watcher)
{
    Queue *queue = watcher->intake.queue;
    if (g_hash_table_size(pool_jobs(watcher->pool)) > 0 ||
        (queue_length(queue) > 0 && !watcher->settings_broken))
        return FALSE;
    if (watcher->outcome != OUTCOME_OK)
        return TRUE;
    scan(watcher);
    start_jobs(watcher);
    return g_hash_table_size(pool_jobs(watcher->pool)) == 0 && queue_length(queue) == 0;
}

/* Sleeps until there may be something to do. Returns FALSE on a signal to stop. */
static gboolean wait_for_events(Watcher *watcher, int signals)
{
    gint64 timeout = CLAMP(watcher->next_scan - g_get_monotonic_time(), 0, SCAN_INTERVAL);
    if (watcher->settings_broken)
        timeout = UNFINISHED_INTERVAL;
    else if (pool_has_room(watcher->pool, FALSE))
        timeout = queue_next_due(watcher->intake.queue, timeout);
    struct pollfd sources[] = {{.fd = signals, .events = POLLIN},
                               {.fd = watcher->intake.events, .events = POLLIN}};
    poll(sources, G_N_ELEMENTS(sources), (int)((timeout + 999) / 1000));
    if (sources[1].revents && !intake_read_events(&watcher->intake))
        watcher->next_scan = 0;
    struct signalfd_siginfo received;
    while (read(signals, &received, sizeof received) == sizeof received)
        if (received.ssi_signo != SIGCHLD)
            return FALSE;
    return TRUE;
}

static Fd catch_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    static const int caught[] = {SIGTERM, SIGINT, SIGHUP, SIGCHLD};
    for (size_t i = 0; i < G_N_ELEMENTS(caught); i++) {
        /* Under nohup, SIGHUP stays ignored. */
        struct sigaction action;
        if (caught[i] != SIGHUP || sigaction(SIGHUP, NULL, &action) != 0 || action.sa_handler != SIG_IGN)
            sigaddset(&set, caught[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

static Outcome serve(Watcher *watcher, int signals)
{
    const WatcherOptions *options = watcher->options;
    if (!options->once)
        pool_warm_up(watcher->pool);
    do {
        reap_workers(watcher);
        if (g_get_monotonic_time() >= watcher->next_scan && watcher->outcome == OUTCOME_OK)
            scan(watcher);
        else if (watcher->outcome != OUTCOME_OK)
            watcher->next_scan = G_MAXINT64;
        start_jobs(watcher);
        if (options->once && is_drained(watcher))
            return watcher->outcome;
    } while (wait_for_events(watcher, signals));
    return options->once ? OUTCOME_RETRY : OUTCOME_OK;
}

Outcome watcher_run(Spool *spool, const WatcherOptions *options)
{
    g_autoptr(GError) error = NULL;
    if (!spool_prepare_writes(spool, &error))
        return complain_error(error);
    g_auto(Fd) signals = catch_signals();
    if (signals < 0 && !file_fail(&error, "catch", "signals"))
        return complain_error(error);
    g_autoptr(Queue) queue = queue_new();
    g_autoptr(Pool) pool = pool_new(spool, options);
    Watcher watcher = {.spool = spool,
                       .options = options,
                       .intake = {.spool = spool,
                                  .queue = queue,
                                  .prefix = options->prefix ? options->prefix : "",
                                  .lent = options->lent,
                                  .events = -1},
                       .pool = pool};
    /* A watcher that takes only some requests does not announce itself. Other senders would otherwise wait
     * for it, rather than start a watcher of their own. */
    g_auto(Fd) presence = options->prefix || options->lent ? -1 : presence_announce(spool, &error);
    gboolean ready = !error && (options->lent || intake_watch(&watcher.intake, &error));
    g_auto(Fd) events = watcher.intake.events;
    if (!ready)
        return complain_error(error);
    if (!options->quiet && !options->once)
        complain(OUTCOME_OK, "watching %s with %d workers", spool->root, options->workers);
    return serve(&watcher, signals);
}
