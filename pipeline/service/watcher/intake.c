#include "service/watcher/intake.h"

#include <limits.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "core/spool/cancel.h"
#include "core/spool/incoming.h"
#include "core/spool/work.h"
#include "service/watcher/attempts.h"

/* This is repeated at each scan. If a folder was moved away, its watch went with it, and the new folder needs
 * one. */
static gboolean add_watches(Intake *intake, GError **error)
{
    for (RequestKind kind = 0; intake->events >= 0 && kind < REQUEST_KINDS; kind++) {
        g_autofree char *folder = spool_incoming_path(intake->spool, kind, NULL);
        if (!dir_make(folder, error))
            return FALSE;
        intake->watches[kind] = inotify_add_watch(
            intake->events, folder, IN_CREATE | IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVE_SELF | IN_ONLYDIR);
        if (intake->watches[kind] < 0)
            return file_fail(error, "watch", folder);
    }
    return TRUE;
}

gboolean intake_watch(Intake *intake, GError **error)
{
    intake->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return intake->events >= 0 ? add_watches(intake, error) : file_fail(error, "watch", intake->spool->root);
}

static void queue_request(Intake *intake, RequestKind kind, const char *name)
{
    if (incoming_is_request_name(name) && g_str_has_prefix(name, intake->prefix))
        queue_add(intake->queue, item_new(kind, name, NULL), 0);
}

/* Ends the wait of each job that is marked as cancelled, so that it gets its outcome now rather than at its
 * next try. */
static void wake_cancelled(Intake *intake)
{
    g_autoptr(GPtrArray) ids = work_list(intake->spool, NULL);
    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *dir = spool_work_path(intake->spool, ids->pdata[i]);
        json_auto_t *envelope = work_read_envelope(intake->spool, ids->pdata[i]);
        if (cancel_is_asked(dir, envelope))
            queue_wake_job(intake->queue, ids->pdata[i]);
    }
}

gboolean intake_read_events(Intake *intake)
{
    _Alignas(struct inotify_event) char buffer[64 * (sizeof(struct inotify_event) + NAME_MAX + 1)];
    gboolean complete = TRUE;
    for (ssize_t size; (size = read(intake->events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            /* An event without a filename means that the kernel's queue overflowed, or that the folder itself
             * has gone. */
            complete &= event->len > 0;
            if (event->len > 0 && g_str_has_prefix(event->name, CANCEL_PREFIX))
                wake_cancelled(intake);
            for (RequestKind kind = 0; event->len > 0 && kind < REQUEST_KINDS; kind++) {
                if (event->wd != intake->watches[kind])
                    continue;
                queue_wake(intake->queue, kind, event->name);
                queue_request(intake, kind, event->name);
            }
        }
    }
    return complete;
}

void intake_requeue(Intake *intake, QueueItem *item, gint64 delay)
{
    g_autofree char *dir = spool_work_path(intake->spool, item->job);
    gint64 recorded = attempts_read(dir).not_before - g_get_real_time();
    /* If the clock was set back, the recorded time may be years away. No real wait is longer than
     * retry.max_seconds. */
    recorded = MIN(recorded, (gint64)(intake->spool->settings->retry.max_seconds * G_USEC_PER_SEC));
    /* A mark that came while a worker held the job woke nothing. The second that is left keeps a job that is
     * too far on to cancel from being tried without a pause. */
    json_auto_t *envelope = work_read_envelope(intake->spool, item->job);
    gint64 wait = MAX(delay, recorded);
    queue_add(intake->queue, item, cancel_is_asked(dir, envelope) ? MIN(wait, G_USEC_PER_SEC) : wait);
}

static gboolean scan_jobs(Intake *intake, GHashTable *running, GError **error)
{
    g_autoptr(GPtrArray) ids = work_list(intake->spool, error);
    for (guint i = 0; ids && i < ids->len; i++) {
        const char *id = ids->pdata[i];
        if (g_hash_table_contains(running, id) || queue_has_job(intake->queue, id) ||
            work_is_lent(intake->spool, id))
            continue;
        json_auto_t *envelope = work_read_envelope(intake->spool, id);
        const char *name = json_text_or(envelope, "name", "");
        if (g_str_has_prefix(name, intake->prefix))
            intake_requeue(intake, item_new(request_kind_named(json_text(envelope, "kind")), name, id), 0);
    }
    return ids != NULL;
}

static void scan_lent_jobs(Intake *intake, GHashTable *running)
{
    for (char **id = intake->lent; *id; id++)
        if (!g_hash_table_contains(running, *id) && !queue_has_job(intake->queue, *id) &&
            work_awaits_slurm(intake->spool, *id))
            intake_requeue(intake, item_new(REQUEST_RUN, INCOMING_BATCH_PREFIX "run", *id), 0);
}

gboolean intake_scan(Intake *intake, GHashTable *running, GError **error)
{
    if (intake->lent) {
        scan_lent_jobs(intake, running);
        return TRUE;
    }
    if (!add_watches(intake, error) || !scan_jobs(intake, running, error))
        return FALSE;
    for (RequestKind kind = 0; kind < REQUEST_KINDS; kind++) {
        g_autoptr(GPtrArray) names = incoming_list(intake->spool, kind, error);
        if (!names)
            return FALSE;
        for (guint i = 0; i < names->len; i++)
            queue_request(intake, kind, names->pdata[i]);
    }
    return TRUE;
}
