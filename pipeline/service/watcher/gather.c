#include "service/watcher/gather.h"

#include "core/base/digest.h"
#include "core/spool/jobdir.h"
#include "core/spool/manifest.h"
#include "core/spool/outputs.h"
#include "core/spool/reports.h"
#include "core/spool/trials.h"
#include "service/watcher/stage.h"

/* Merges the notes of the stages that ran into one {warnings, findings, reply, record}. */
static json_t *gather_notes(const Work *work, const json_t *timings)
{
    json_t *all = json_pack("{s[] s[] s{} s{}}", "warnings", "findings", "reply", "record"), *timing;
    size_t i;
    json_array_foreach (timings, i, timing) {
        json_auto_t *notes = jobdir_read_notes(work->dir, json_text(timing, "name"));
        const char *key;
        json_t *gathered;
        json_object_foreach (all, key, gathered) {
            if (json_is_array(gathered))
                json_array_extend(gathered, json_object_get(notes, key));
            else
                json_object_update(gathered, json_object_get(notes, key));
        }
    }
    return all;
}

json_t *gather_manifest(const Spool *spool, const Work *work, const json_t *verdict, GError **error)
{
    g_autofree char *request = work_path(work, JOB_REQUEST), *request_sha256 = digest_file(request, error);
    if (!request_sha256)
        return NULL;
    json_t *timings = json_object_get(verdict, "stages"), *item;
    json_auto_t *notes = gather_notes(work, timings);
    json_auto_t *rules = jobdir_read(work->dir, JOB_RULES);
    json_auto_t *trials = trials_describe(work->dir);
    Reply ending = reply_read(verdict), reply = reply_read(json_object_get(notes, "reply"));
    g_autofree char *dir = spool_history_dir(work->id, ending.reasons != NULL);
    reply.job = work->id;
    reply.dir = dir;
    reply.request_sha256 = request_sha256;
    reply.kind = request_kind_name(work->kind);
    reply.status = ending.reasons ? ending.status : reply.status;
    reply.stage = ending.stage;
    reply.temporary = ending.temporary;
    reply.reasons = ending.reasons;
    reply.warnings = json_object_get(notes, "warnings");
    reply.findings = json_object_get(notes, "findings");
    size_t i;
    json_array_foreach (reply.findings, i, item)
        json_put(item, "tables", reply.tables);
    /* The commit stage gives each output's path within the job's folder. The reply gives the path of its copy
     * in outputs/ instead. */
    json_array_foreach (reply.outputs, i, item) {
        g_autofree char *path = outputs_place(work->id, json_string_value(item));
        json_string_set(item, path);
    }
    g_autofree char *result = trials_result_path(work->dir, TRIAL_OUTPUTS), *folder = work_path(work, result);
    json_auto_t *reports = reply.outputs ? reports_digests(spool, folder, error) : NULL;
    if (reply.outputs && !reports)
        return NULL;
    Manifest manifest = {.reports = reports,
                         .settings = rules,
                         .stages = timings,
                         .trials = trials,
                         .reply = reply,
                         .json = json_object_get(notes, "record")};
    return manifest_write(&manifest, work->envelope);
}
