#include "service/client/client.h"

#include <signal.h>
#include <sys/wait.h>

#include "core/base/install.h"
#include "core/base/process.h"
#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/spool/incoming.h"
#include "core/spool/jobdir.h"
#include "core/spool/presence.h"
#include "core/spool/work.h"

enum {
    /* Replies are polled for, since closing an inotify descriptor alone takes longer than these waits add. */
    SHORTEST_POLL = 500,
    LONGEST_POLL = 50 * 1000,
    OVERSIGHT_INTERVAL = 200 * 1000,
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
    return file_publish(path, bytes, size, PUBLISH_DURABLE, error) ? g_steal_pointer(&ticket) : NULL;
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
        json_auto_t *envelope = work_peek(spool, ids->pdata[i]);
        if (request_kind_named(json_text(envelope, "kind")) == ticket->kind &&
            g_strcmp0(json_text(envelope, "name"), ticket->name) == 0)
            return g_strdup(ids->pdata[i]);
    }
    return NULL;
}

char *client_describe_progress(const Spool *spool, const char *job)
{
    g_autofree char *dir = spool_work_path(spool, job), *path = g_build_filename(dir, JOB_ATTEMPTS, NULL);
    json_auto_t *attempts = json_read(path, NULL);
    if (text_parse_time(json_text(attempts, "not_before")) > g_get_real_time())
        return g_strconcat("waiting to try again: ", json_text(attempts, "cause"), NULL);
    for (const char *const *stage = JOB_STAGES; *stage; stage++) {
        g_autofree char *notes = jobdir_notes_path(dir, *stage);
        if (!file_exists(notes))
            return g_strdup(*stage);
    }
    return g_strdup("finishing");
}

/* A watcher of our own, for while there is no other. */
typedef struct {
    const Spool *spool;
    const char *prefix;
    int workers;
    GPid pid; /* 0 when none runs */
} StandIn;

static void stand_in_stop(StandIn *stand_in)
{
    if (stand_in->pid > 0 && kill(stand_in->pid, SIGTERM) == 0)
        process_wait(stand_in->pid, 0, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StandIn, stand_in_stop)

static gboolean stand_in_start(StandIn *stand_in, GError **error)
{
    g_autofree char *assay = install_command(), *workers = g_strdup_printf("--jobs=%d", stand_in->workers);
    const char *argv[] = {assay,    "--spool",        stand_in->spool->root,
                          "watch",  "--once",         "--quiet",
                          "--only", stand_in->prefix, stand_in->workers > 0 ? workers : NULL,
                          NULL};
    stand_in->pid = process_start(argv, &(ProcessOptions){.own_group = TRUE, .death_signal = SIGTERM}, error);
    return stand_in->pid > 0;
}

/* In the order in which a request moves, so that one on its way is not missed. */
static gboolean is_lost(const Spool *spool, const Ticket *ticket)
{
    g_autofree char *waiting = spool_incoming_path(spool, ticket->kind, ticket->name);
    g_autofree char *answered = spool_reply_path(spool, ticket->kind, ticket->name);
    if (file_exists(waiting))
        return FALSE;
    g_autofree char *job = client_find_job(spool, ticket);
    return !job && !file_exists(answered);
}

/* Sees that somebody is at work on `ticket`. */
static gboolean oversee(StandIn *stand_in, const Ticket *ticket, GError **error)
{
    int status = 0;
    if (stand_in->pid > 0 && waitpid(stand_in->pid, &status, WNOHANG) == 0)
        return TRUE;
    gboolean has_ended = stand_in->pid > 0;
    stand_in->pid = 0;
    if (status != 0) {
        g_set_error(
            error, ASSAY_ERROR, OUTCOME_RETRY,
            "the request %s is in the spool, but could not be finished now; the next watcher takes it up",
            ticket->name);
        return FALSE;
    }
    if (has_ended && is_lost(stand_in->spool, ticket)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT,
                    "the request %s, or its reply, was removed from the spool", ticket->name);
        return FALSE;
    }
    return presence_of_watcher(stand_in->spool) || stand_in_start(stand_in, error);
}

static void show_progress(const Spool *spool, const Ticket *ticket, gint64 waited)
{
    g_autofree char *job = client_find_job(spool, ticket);
    g_autofree char *state = job ? client_describe_progress(spool, job) : g_strdup("queued");
    progress_show("%s: %s (%d s)", request_kind_name(ticket->kind), state, (int)(waited / G_USEC_PER_SEC));
}

static gboolean wait_for_replies(StandIn *stand_in, const GPtrArray *tickets, gboolean with_progress,
                                 ClientReplied replied, gpointer data, GError **error)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_extend(waiting, (GPtrArray *)tickets, NULL, NULL);
    gint64 began = g_get_monotonic_time(), overseen = -OVERSIGHT_INTERVAL;
    for (;;) {
        for (guint i = 0; i < waiting->len;) {
            json_auto_t *reply = client_reply(stand_in->spool, waiting->pdata[i]);
            if (reply)
                replied(g_ptr_array_remove_index(waiting, i), reply, data);
            else
                i++;
        }
        if (waiting->len == 0)
            return TRUE;
        gint64 waited = g_get_monotonic_time() - began;
        if (waited - overseen >= OVERSIGHT_INTERVAL) {
            if (!oversee(stand_in, waiting->pdata[0], error))
                return FALSE;
            if (with_progress && overseen >= 0)
                show_progress(stand_in->spool, waiting->pdata[0], waited);
            overseen = waited;
        }
        g_usleep((gulong)MAX(CLAMP(waited / 50, SHORTEST_POLL, LONGEST_POLL),
                             (gint64)waiting->len * SHORTEST_POLL / 4));
    }
}

gboolean client_wait_all(const Spool *spool, const GPtrArray *tickets, const char *prefix, int workers,
                         ClientReplied replied, gpointer data, GError **error)
{
    g_auto(StandIn) stand_in = {spool, prefix, workers, 0};
    return wait_for_replies(&stand_in, tickets, FALSE, replied, data, error);
}

static void keep_reply(G_GNUC_UNUSED const Ticket *ticket, json_t *reply, gpointer kept)
{
    *(json_t **)kept = json_incref(reply);
}

json_t *client_wait(const Spool *spool, const Ticket *ticket, GError **error)
{
    g_auto(StandIn) stand_in = {spool, ticket->name, 1, 0};
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    g_ptr_array_add(tickets, (gpointer)ticket);
    json_t *reply = NULL;
    wait_for_replies(&stand_in, tickets, TRUE, keep_reply, &reply, error);
    progress_clear();
    return reply;
}

json_t *client_ask(const Spool *spool, const json_t *request, GError **error)
{
    g_autofree char *text = json_pretty(request);
    g_autoptr(Ticket) ticket = client_send(spool, request_kind_of(request), NULL, text, strlen(text), error);
    return ticket ? client_wait(spool, ticket, error) : NULL;
}
