#include "service/nightly/batch.h"

#include "core/base/progress.h"
#include "core/base/text.h"

#include "core/spool/incoming.h"
#include "core/spool/work.h"
#include "service/nightly/schedule.h"

#define NEWEST "current.json"

static void run_free(gpointer data)
{
    Run *run = data;
    g_free(run->analysis);
    g_free(run->title);
    g_free(run->dataset);
    g_free(run->ticket.name);
    g_free(run->job);
    json_decref(run->reply);
    json_decref(run->loss);
    g_free(run);
}

static Batch *batch_from_json(const Spool *spool, const json_t *record)
{
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.spool = spool,
                     .id = g_strdup(json_text_or(record, "batch", "")),
                     .started_at = g_strdup(json_text_or(record, "started_at", "")),
                     .runs = g_ptr_array_new_with_free_func(run_free),
                     .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    const char *pair;
    json_t *title;
    json_object_foreach (json_object_get(record, "analyses"), pair, title) {
        g_auto(GStrv) parts = g_strsplit(pair, SCHEDULE_SEPARATOR, 2);
        Run *run = g_new(Run, 1);
        *run = (Run){
            .analysis = g_strdup(parts[0]),
            .dataset = g_strdup(parts[0] ? parts[1] : NULL),
            .title = g_strdup(json_string_value(title)),
            .ticket = {REQUEST_RUN, g_strconcat(INCOMING_BATCH_PREFIX, batch->id, "-", pair, ".json", NULL)}};
        g_ptr_array_add(batch->runs, run);
        g_hash_table_insert(batch->by_name, run->ticket.name, run);
    }
    return batch;
}

void batch_free(Batch *batch)
{
    g_hash_table_unref(batch->by_name);
    g_ptr_array_unref(batch->runs);
    g_free(batch->id);
    g_free(batch->started_at);
    g_free(batch);
}

char *batch_path(const Spool *spool, const char *id, const char *name)
{
    g_autofree char *folder = spool_batches_path(spool, id);
    return g_build_filename(folder, name, NULL);
}

Batch *batch_begin(const Spool *spool, GError **error)
{
    json_t *titles = schedule_due(spool, error);
    if (!titles)
        return NULL;
    g_autofree char *id = spool_new_job_id(), *now = text_time_now();
    json_auto_t *record = json_pack("{ss ss so}", "batch", id, "started_at", now, "analyses", titles);
    g_autofree char *folder = batch_path(spool, id, NULL), *path = spool_batches_path(spool, NEWEST);
    return dir_make(folder, error) && file_sync(spool->root, error) &&
                   json_publish(path, record, PUBLISH_DURABLE, error)
               ? batch_from_json(spool, record)
               : NULL;
}

Batch *batch_newest(const Spool *spool, GError **error)
{
    g_autofree char *path = spool_batches_path(spool, NEWEST);
    json_auto_t *record = file_exists(path) ? json_read(path, error) : NULL;
    if (!record)
        return NULL;
    /* An operator may have cleared old batches away. */
    g_autofree char *folder = batch_path(spool, json_text(record, "batch"), NULL);
    return spool_is_job_id(json_text(record, "batch")) && file_exists(folder) ? batch_from_json(spool, record)
                                                                              : NULL;
}

static gboolean locate_jobs(Batch *batch, GError **error)
{
    g_autoptr(GPtrArray) ids = work_list(batch->spool, error);
    for (guint i = 0; ids && i < ids->len; i++) {
        json_auto_t *envelope = work_read_envelope(batch->spool, ids->pdata[i]);
        Run *run = g_hash_table_lookup(batch->by_name, json_text_or(envelope, "name", ""));
        if (run) {
            g_free(run->job);
            run->job = g_strdup(ids->pdata[i]);
        }
    }
    return ids != NULL;
}

/* Looks in incoming/, work/ and the replies in the order in which a request passes through them, so that a
 * request that moves meanwhile is not missed. */
gboolean batch_locate(Batch *batch, GError **error)
{
    for (guint i = 0; i < batch->runs->len; i++) {
        Run *run = batch->runs->pdata[i];
        g_autofree char *path = spool_incoming_path(batch->spool, REQUEST_RUN, run->ticket.name);
        run->queued = file_exists(path);
        g_clear_pointer(&run->job, g_free);
    }
    if (!locate_jobs(batch, error))
        return FALSE;
    for (guint i = 0; i < batch->runs->len; i++) {
        Run *run = batch->runs->pdata[i];
        json_auto_t *reply = run->reply ? NULL : client_reply(batch->spool, &run->ticket);
        if (reply)
            batch_note_reply(batch, run, reply);
    }
    return TRUE;
}

char *run_request(const Run *run)
{
    json_auto_t *request = request_write(&(Request){.analysis = run->analysis, .dataset = run->dataset});
    return json_pretty(request);
}

void batch_show_progress(const Batch *batch)
{
    progress_show("%u of %u analyses done, %u failed", batch->answered, batch->runs->len, batch->failed);
}

void batch_note_reply(Batch *batch, Run *run, json_t *reply)
{
    run->reply = json_incref(reply);
    batch->answered++;
    batch->failed += client_reply_outcome(reply) != OUTCOME_OK;
    batch_show_progress(batch);
}

gboolean batch_close(const Batch *batch, const json_t *report, GError **error)
{
    g_autofree char *path = batch_path(batch->spool, batch->id, BATCH_SUMMARY);
    if (!json_publish(path, report, PUBLISH_DURABLE, error))
        return FALSE;
    for (guint i = 0; i < batch->runs->len; i++) {
        const Run *run = batch->runs->pdata[i];
        g_autofree char *reply = spool_reply_path(batch->spool, REQUEST_RUN, run->ticket.name);
        tree_remove(reply, NULL);
    }
    return TRUE;
}
