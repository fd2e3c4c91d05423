#include "core/spool/event.h"

#include <string.h>

#include "core/base/digest.h"
#include "core/spool/jobdir.h"
#include "core/spool/store.h"

static gboolean publish_accepted(const Spool *spool, const Work *work, GError **error)
{
    g_autofree char *path = work_path(work, JOB_MANIFEST);
    json_auto_t *json = json_read(path, error);
    Manifest manifest = manifest_read(json);
    if (!manifest.accepted)
        return json != NULL;
    const char *id = manifest.reply.analysis;
    g_autofree char *place = store_place(id, manifest.reply.dataset);
    g_auto(Fd) lock = store_lock(spool, id, error);
    return lock >= 0 &&
           ((!manifest.reply.dataset && store_current_version(spool, id) != manifest.reply.version) ||
            store_set_latest(spool, place, json_text(manifest.accepted, "job"), LATEST_IF_LATER, error));
}

json_t *event_finish(const Spool *spool, Work *work, gboolean resumed, GError **error)
{
    json_auto_t *reply = history_record(spool, work, resumed, error);
    return reply && publish_accepted(spool, work, error) && history_answer(spool, work, error)
               ? json_incref(reply)
               : NULL;
}

char *event_record(const Spool *spool, const Event *event, GError **error)
{
    g_autofree char *request = json_pretty(event->request), *digest = digest_bytes(request, strlen(request));
    g_autoptr(Work) work = work_create_event(spool, event->kind, request, error);
    if (!work)
        return NULL;
    g_autofree char *file = event->filename ? work_path(work, event->filename) : NULL;
    if (file && !file_publish(file, event->text, strlen(event->text), PUBLISH_DURABLE, error))
        return NULL;
    Manifest manifest = event->manifest;
    Request asked = request_read(event->request);
    g_autofree char *dir = spool_history_dir(work->id, manifest.reply.reasons != NULL);
    manifest.author = asked.author;
    manifest.reason = asked.reason;
    manifest.reply.job = work->id;
    manifest.reply.dir = dir;
    manifest.reply.request_sha256 = digest;
    json_auto_t *json = manifest_write(&manifest, work->envelope);
    json_auto_t *reply =
        history_seal(spool, work, json, error) ? event_finish(spool, work, FALSE, error) : NULL;
    return reply ? g_strdup(work->id) : NULL;
}

gboolean event_finish_earlier(const Spool *spool, GError **error)
{
    g_autoptr(GPtrArray) ids = work_list(spool, error);
    for (guint i = 0; ids && i < ids->len; i++) {
        json_auto_t *envelope = work_read_envelope(spool, ids->pdata[i]);
        gboolean busy;
        g_autoptr(Work) work = work_is_event(envelope) ? work_adopt(spool, ids->pdata[i], &busy, NULL) : NULL;
        json_auto_t *reply = work ? event_finish(spool, work, TRUE, error) : NULL;
        if (work && !reply)
            return FALSE;
    }
    return ids != NULL;
}
