#include "service/nightly/nightly.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/spool/incoming.h"
#include "service/nightly/lending.h"
#include "service/nightly/report.h"

static Fd lock_batches(const Spool *spool, gboolean *waited, GError **error)
{
    g_autofree char *path = spool_lock_path(spool, "batch");
    g_auto(Fd) fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    *waited = fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0;
    if (*waited)
        complain(OUTCOME_OK, "a batch is already running; waiting for its summary");
    if (fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) == 0)
        return g_steal_fd(&fd);
    file_fail(error, "lock", path);
    return -1;
}

static gboolean send_request(const Batch *batch, const Run *run, GError **error)
{
    g_autofree char *text = run_request(run);
    g_autoptr(Ticket) ticket =
        client_send(batch->spool, REQUEST_RUN, run->ticket.name, text, strlen(text), error);
    return ticket != NULL;
}

static void note_reply(const Ticket *ticket, json_t *reply, gpointer data)
{
    Batch *batch = data;
    batch_note_reply(batch, g_hash_table_lookup(batch->by_name, ticket->name), reply);
}

/* Has a watcher do every run that is neither answered nor lost. */
static gboolean run_here(Batch *batch, int workers, GError **error)
{
    g_autoptr(GPtrArray) tickets = g_ptr_array_new();
    batch_show_progress(batch);
    for (guint i = 0; i < batch->runs->len; i++) {
        Run *run = batch->runs->pdata[i];
        if (run->reply || run->loss)
            continue;
        if (!run->queued && !run->job && !send_request(batch, run, error))
            return FALSE;
        g_ptr_array_add(tickets, &run->ticket);
    }
    g_autofree char *prefix = g_strconcat(INCOMING_BATCH_PREFIX, batch->id, NULL);
    return client_wait_all(batch->spool, tickets, prefix, workers, note_reply, batch, error);
}

/* Takes the batch to its end and returns its report. Runs that are still lent are submitted to Slurm again
 * with --slurm, and otherwise run on this host. If the batch is `overdue`, they are recorded as failed
 * instead. */
static json_t *finish_batch(Batch *batch, const NightlyOptions *options, gboolean overdue, GError **error)
{
    gboolean done = batch_locate(batch, error) && lending_collect(batch, error) &&
                    (overdue          ? lending_give_up(batch, error)
                     : options->slurm ? lending_run(batch, error)
                                      : lending_recall(batch, error)) &&
                    run_here(batch, options->workers, error);
    progress_clear();
    json_auto_t *report = done ? report_build(batch) : NULL;
    if (report && batch->answered == batch->runs->len && !batch_close(batch, report, error))
        return NULL;
    return json_incref(report);
}

/* Whether the batch is too old to resume. Otherwise finishing last night's batch would replace tonight's. */
static gboolean is_overdue(const Batch *batch)
{
    double hours = (double)(g_get_real_time() - text_parse_time(batch->started_at)) / G_TIME_SPAN_HOUR;
    /* A start in the future means that the clock was ahead then, so the batch's age is unknown. */
    return hours < 0 || hours > batch->spool->settings->batch.resume_hours;
}

/* Finishes the newest batch if it was interrupted. Returns its report if no new batch is needed: because it
 * was resumed in time, or because it ended while we waited for the lock. `waiting_since` is 0 if we did not
 * wait. */
static json_t *settle_newest(const Spool *spool, const NightlyOptions *options, gint64 waiting_since,
                             GError **error)
{
    g_autoptr(Batch) batch = batch_newest(spool, error);
    if (!batch)
        return NULL;
    g_autofree char *path = batch_path(spool, batch->id, BATCH_SUMMARY);
    if (file_exists(path)) {
        json_auto_t *report = waiting_since ? json_read(path, error) : NULL;
        gboolean overlapped = report && text_parse_time(json_text(report, "finished_at")) >= waiting_since;
        return overlapped ? json_incref(report) : NULL;
    }
    gboolean overdue = is_overdue(batch);
    batch->resumed = TRUE;
    complain(OUTCOME_OK, "%s batch %s, which was interrupted%s", overdue ? "ending" : "resuming", batch->id,
             overdue ? ", before a new one starts" : "");
    json_auto_t *report = finish_batch(batch, options, overdue, error);
    return overdue ? NULL : json_incref(report);
}

json_t *nightly_run(const Spool *spool, const NightlyOptions *options, GError **error)
{
    gint64 called = g_get_real_time();
    gboolean waited;
    g_auto(Fd) lock = spool_prepare_writes(spool, error) ? lock_batches(spool, &waited, error) : -1;
    if (lock < 0)
        return NULL;
    g_autoptr(GError) problem = NULL;
    json_t *report = settle_newest(spool, options, waited ? called : 0, &problem);
    if (problem) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    g_autoptr(Batch) batch = report ? NULL : batch_begin(spool, error);
    return batch ? finish_batch(batch, options, FALSE, error) : report;
}
