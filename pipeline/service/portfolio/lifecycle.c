#include "service/portfolio/lifecycle.h"

#include <sys/file.h>

#include "core/base/outcome.h"
#include "core/spool/catalog.h"

Fd lifecycle_lock(const Spool *spool, GError **error)
{
    g_auto(Fd) lock = spool_prepare_writes(spool, error) ? spool_lock_history(spool, LOCK_EX, error) : -1;
    return lock >= 0 && event_finish_earlier(spool, error) ? g_steal_fd(&lock) : -1;
}

json_t *lifecycle_record(const Spool *spool, const char *kind, const json_t *asked, Manifest manifest,
                         GError **error)
{
    manifest.reply.status = STATUS_RECORDED;
    g_autofree char *job =
        event_record(spool, &(Event){.kind = kind, .request = asked, .manifest = manifest}, error);
    catalog_refresh(spool, NULL);
    return job ? json_pack("{ss}", "job", job) : NULL;
}

static Manifest about(const json_t *summary)
{
    return (Manifest){
        .reply = {.analysis = json_text(summary, "id"), .version = (int)json_count(summary, "version")}};
}

json_t *lifecycle_archive(const Spool *spool, const char *id, gboolean archived, const json_t *asked,
                          GError **error)
{
    g_auto(Fd) lock = lifecycle_lock(spool, error);
    json_auto_t *summary = lock >= 0 ? catalog_get(spool, id, error) : NULL;
    if (!summary)
        return NULL;
    json_t *done =
        json_flag(summary, "archived") == archived
            ? json_object()
            : lifecycle_record(spool, archived ? EVENT_ARCHIVE : EVENT_RESTORE, asked, about(summary), error);
    json_put_text(done, "analysis", id);
    return done;
}

json_t *lifecycle_acknowledge(const Spool *spool, const char *id, const char *dataset, const char *kind,
                              const json_t *asked, GError **error)
{
    g_auto(Fd) lock = lifecycle_lock(spool, error);
    json_auto_t *summary = lock >= 0 ? catalog_get(spool, id, error) : NULL;
    if (!summary)
        return NULL;
    gboolean is_open = FALSE, is_new = FALSE;
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding) {
        if (g_strcmp0(json_text(finding, "kind"), kind) != 0 ||
            g_strcmp0(json_text(finding, "dataset"), dataset) != 0)
            continue;
        is_open = TRUE;
        is_new |= !json_object_get(finding, "acknowledged");
    }
    if (!is_open) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "no finding \"%s\" is open %s%s. `assay show %s` lists those that are", kind,
                    dataset ? "on the dataset " : "outside the datasets", dataset ? dataset : "", id);
        return NULL;
    }
    json_auto_t *record = json_pack("{ss}", "finding", kind);
    Manifest manifest = about(summary);
    manifest.json = record;
    manifest.reply.dataset = dataset;
    json_t *done =
        is_new ? lifecycle_record(spool, EVENT_ACKNOWLEDGE, asked, manifest, error) : json_object();
    json_put_text(done, "analysis", id);
    return done;
}
