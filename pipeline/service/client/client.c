#include "service/client/client.h"

#include <signal.h>
#include <sys/wait.h>

#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/base/process.h"
#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/spool/cancel.h"
#include "core/spool/incoming.h"
#include "core/spool/jobdir.h"
#include "core/spool/presence.h"
#include "core/spool/work.h"
#include "sandbox/server.h"
#include "service/watcher/attempts.h"

enum {
    /* In microseconds. Replies are polled for rather than watched, because just closing an inotify descriptor
     * takes longer than polling adds to the wait. */
    SHORTEST_POLL = 500,
    LONGEST_POLL = 50 * 1000,
    CHECK_INTERVAL = 200 * 1000,
};

void ticket_free(Ticket *ticket)
{
    g_free(ticket->name);
    g_free(ticket);
}

Ticket *client_send(const Spool *spool, RequestKind kind, const char *name, const char *bytes, size_t size,
                    GError **error)
{
    g_autofree char *unique = spool_new_job_id();
    g_autoptr(Ticket) ticket = g_new(Ticket, 1);
    *ticket = (Ticket){kind, name ? g_strdup(name) : g_strconcat(INCOMING_OWN_PREFIX, unique, ".json", NULL)};
    g_autofree char *path = spool_incoming_path(spool, kind, ticket->name);
    /* A batch's requests have another prefix. Ctrl-C leaves them, so that the batch can be resumed. */
    if (g_str_has_prefix(ticket->name, INCOMING_OWN_PREFIX))
        cancel_on_interrupt(spool, kind, ticket->name);
    return file_publish(path, bytes, size, PUBLISH_DURABLE | PUBLISH_READABLE, error)
               ? g_steal_pointer(&ticket)
               : NULL;
}

json_t *client_reply(const Spool *spool, const Ticket *ticket)
{
    g_autofree char *path = spool_reply_path(spool, ticket->kind, ticket->name);
    return file_exists(path) ? json_read(path, NULL) : NULL;
}

char *client_find_job(const Spool *spool, const Ticket *ticket)
{
    g_autoptr(GPtrArray) ids = work_list(spool, NULL);
    for (guint i = ids ? ids->len : 0; i-- > 0;) {
        json_auto_t *envelope = work_read_envelope(spool, ids->pdata[i]);
        if (request_kind_named(json_text(envelope, "kind")) == ticket->kind &&
            g_strcmp0(json_text(envelope, "name"), ticket->name) == 0)
            return g_strdup(ids->pdata[i]);
    }
    return NULL;
}

char *client_describe_progress(const Spool *spool, const char *job)
{
    g_autofree char *dir = spool_work_path(spool, job), *cause = attempts_waiting_for(dir);
    if (cause)
        return g_strconcat("waiting to try again: ", cause, NULL);
    json_auto_t *envelope = jobdir_read(dir, JOB_ENVELOPE);
    RequestKind kind = request_kind_named(json_text(envelope, "kind"));
    for (const char *const *stage = JOB_STAGES; *stage; stage++) {
        g_autofree char *notes = jobdir_notes_path(dir, *stage);
        if (jobdir_has_stage(kind, spool->settings, *stage) && !file_exists(notes))
            return g_strdup(*stage);
    }
    return g_strdup("finishing");
}

/* A child `assay watch --once`, which does the work while no other watcher runs. */
typedef struct {
    const Spool *spool;
    const char *prefix;
    int workers;
    GPid pid; /* 0 when none runs */
} OwnWatcher;

static void own_watcher_stop(OwnWatcher *watcher)
{
    if (watcher->pid > 0 && kill(watcher->pid, SIGTERM) == 0)
        process_wait(watcher->pid, 0, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnWatcher, own_watcher_stop)

static gboolean own_watcher_start(OwnWatcher *watcher, GError **error)
{
    g_autofree char *assay = install_command(), *workers = g_strdup_printf("--jobs=%d", watcher->workers);
    const char *argv[] = {assay,    "--spool",       watcher->spool->root,
                          "watch",  "--once",        "--quiet",
                          "--only", watcher->prefix, watcher->workers > 0 ? workers : NULL,
                          NULL};
    ProcessOptions options = {
        .keep_fds = {sandbox_server_handed()}, .own_group = TRUE, .death_signal = SIGTERM};
    watcher->pid = process_start(argv, &options, error);
    return watcher->pid > 0;
}

/* Whether the request has vanished. It looks in incoming/, work/ and replies/, in the order in which a
 * request moves, so that one which moves meanwhile is still seen. */
static gboolean is_lost(const Spool *spool, const Ticket *ticket)
{
    g_autofree char *waiting = spool_incoming_path(spool, ticket->kind, ticket->name);
    g_autofree char *answered = spool_reply_path(spool, ticket->kind, ticket->name);
    if (file_exists(waiting))
        return FALSE;
    g_autofree char *job = client_find_job(spool, ticket);
    return !job && !file_exists(answered);
}

/* Starts our own watcher if none is running. Fails when ours has ended without answering `ticket`. */
static gboolean ensure_watcher(OwnWatcher *watcher, const Ticket *ticket, GError **error)
{
    int status = 0;
    if (watcher->pid > 0 && waitpid(watcher->pid, &status, WNOHANG) == 0)
        return TRUE;
    gboolean has_ended = watcher->pid > 0;
    watcher->pid = 0;
    if (status != 0) {
        g_set_error(
            error, ASSAY_ERROR, OUTCOME_RETRY,
            "the request %s is in the spool, but could not be finished now; the next watcher takes it up",
            ticket->name);
        return FALSE;
    }
    if (has_ended && is_lost(watcher->spool, ticket)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT,
                    "the request %s, or its reply, was removed from the spool", ticket->name);
        return FALSE;
    }
    return presence_of_watcher(watcher->spool) || own_watcher_start(watcher, error);
}

static void report_progress(const Spool *spool, const Ticket *ticket, gint64 waited, ClientProgress progress,
                            gpointer data)
{
    g_autofree char *job = client_find_job(spool, ticket);
    g_autofree char *state = job ? client_describe_progress(spool, job) : g_strdup("queued");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s: %s", request_kind_name(ticket->kind), state);
    const char *const *stages = JOB_STAGES;
    for (guint i = 0; stages[i]; i++)
        if (g_str_equal(stages[i], state))
            g_string_append_printf(text, ", stage %u of %u", i + 1, g_strv_length((char **)stages));
    g_string_append_printf(text, " (%d s)", (int)(waited / G_USEC_PER_SEC));
    progress(text->str, data);
}

/* `progress` may be NULL. */
static gboolean wait_for_replies(OwnWatcher *watcher, const GPtrArray *tickets, ClientProgress progress,
                                 gpointer progress_data, ClientReplied replied, gpointer data, GError **error)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, (GPtrArray *)tickets, NULL, NULL);
    gint64 began = g_get_monotonic_time(), checked = -CHECK_INTERVAL;
    for (;;) {
        for (guint i = 0; i < waiting->len;) {
            json_auto_t *reply = client_reply(watcher->spool, waiting->pdata[i]);
            if (reply)
                replied(g_ptr_array_remove_index(waiting, i), reply, data);
            else
                i++;
        }
        if (waiting->len == 0)
            return TRUE;
        gint64 waited = g_get_monotonic_time() - began;
        if (waited - checked >= CHECK_INTERVAL) {
            if (!ensure_watcher(watcher, waiting->pdata[0], error))
                return FALSE;
            if (progress && checked >= 0)
                report_progress(watcher->spool, waiting->pdata[0], waited, progress, progress_data);
            checked = waited;
        }
        /* Poll less often as the wait grows, and when there are many tickets to look for. */
        g_usleep((gulong)MAX(CLAMP(waited / 50, SHORTEST_POLL, LONGEST_POLL),
                             (gint64)waiting->len * SHORTEST_POLL / 4));
    }
}

gboolean client_wait_all(const Spool *spool, const GPtrArray *tickets, const char *prefix, int workers,
                         ClientReplied replied, gpointer data, GError **error)
{
    g_auto(OwnWatcher) watcher = {spool, prefix, workers, 0};
    gboolean answered = wait_for_replies(&watcher, tickets, NULL, NULL, replied, data, error);
    interrupt_end(answered);
    return answered;
}

static void keep_reply(G_GNUC_UNUSED const Ticket *ticket, json_t *reply, gpointer kept)
{
    *(json_t **)kept = json_incref(reply);
}

static void show_on_terminal(const char *text, G_GNUC_UNUSED gpointer data)
{
    progress_show("%s", text);
}

json_t *client_follow(const Spool *spool, const Ticket *ticket, ClientProgress progress, gpointer data,
                      GError **error)
{
    g_auto(OwnWatcher) watcher = {spool, ticket->name, 1, 0};
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    g_ptr_array_add(tickets, (gpointer)ticket);
    json_t *reply = NULL;
    wait_for_replies(&watcher, tickets, progress ? progress : show_on_terminal, data, keep_reply, &reply,
                     error);
    interrupt_end(reply != NULL);
    progress_clear();
    return reply;
}

json_t *client_wait(const Spool *spool, const Ticket *ticket, GError **error)
{
    return client_follow(spool, ticket, NULL, NULL, error);
}

json_t *client_ask(const Spool *spool, const json_t *request, GError **error)
{
    g_autofree char *text = json_pretty(request);
    g_autoptr(Ticket) ticket = client_send(spool, request_kind_of(request), NULL, text, strlen(text), error);
    return ticket ? client_wait(spool, ticket, error) : NULL;
}
