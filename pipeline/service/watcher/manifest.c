#include "service/watcher/manifest.h"

#include "core/base/digest.h"
#include "core/base/install.h"
#include "core/base/text.h"
#include "core/spool/format.h"
#include "core/spool/jobdir.h"
#include "core/spool/trials.h"
#include "service/watcher/stage.h"

/* Every stage's notes as one: {warnings, findings, reply, record}. */
static json_t *gather_notes(const Work *work, const json_t *timings)
{
    json_t *all = json_pack("{s[] s[] s{} s{}}", "warnings", "findings", "reply", "record"), *timing;
    size_t i;
    json_array_foreach (timings, i, timing) {
        json_auto_t *notes = stage_notes(work, json_text(timing, "name"));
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

/* The commit stage names the outputs from the job's folder, since it cannot know where that will lie. */
static void place_outputs(json_t *reply)
{
    size_t i;
    json_t *output;
    json_array_foreach (json_object_get(reply, "outputs"), i, output) {
        g_autofree char *path = g_build_filename(json_text(reply, "dir"), json_string_value(output), NULL);
        json_string_set(output, path);
    }
}

static json_t *build_reply(const Work *work, const json_t *verdict, const json_t *notes,
                           const char *request_sha256)
{
    json_t *reasons = json_object_get(verdict, "reasons");
    g_autofree char *dir = spool_history_dir(work->id, reasons != NULL);
    json_t *reply =
        json_pack("{ss ss ss sO sO* sO}", "job", work->id, "dir", dir, "request_sha256", request_sha256,
                  "status", json_object_get(verdict, "status"), "stage", json_object_get(verdict, "stage"),
                  "kind", json_object_get(work->envelope, "kind"));
    json_put(reply, "temporary", json_object_get(verdict, "temporary"));
    json_put(reply, "reasons", reasons);
    json_object_update(reply, json_object_get(notes, "reply"));
    json_put(reply, "warnings", json_object_get(notes, "warnings"));
    json_put(reply, "findings", json_object_get(notes, "findings"));
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(reply, "findings"), i, finding)
        json_put(finding, "tables", json_object_get(reply, "tables"));
    place_outputs(reply);
    return reply;
}

json_t *manifest_build(const Work *work, const json_t *verdict, GError **error)
{
    g_autofree char *request = work_path(work, JOB_REQUEST), *request_sha256 = digest_file(request, error);
    if (!request_sha256)
        return NULL;
    json_t *timings = json_object_get(verdict, "stages");
    json_auto_t *notes = gather_notes(work, timings);
    json_auto_t *reply = build_reply(work, verdict, notes, request_sha256);
    json_auto_t *rules = jobdir_read(work->dir, JOB_RULES);
    json_auto_t *trials = trials_describe(work->dir);
    g_autofree char *now = text_time_now();

    json_t *manifest = json_pack("{si ss}", "format", SPOOL_FORMAT, "assay_version", install_version());
    json_object_update(manifest, work->envelope);
    json_put_text(manifest, "finished_at", now);
    static const char *const from_reply[] = {"status", "stage", "analysis", "request_sha256"};
    for (size_t i = 0; i < G_N_ELEMENTS(from_reply); i++)
        json_put(manifest, from_reply[i], json_object_get(reply, from_reply[i]));
    json_object_update_missing(manifest, json_object_get(notes, "record"));
    json_put(manifest, "settings", rules);
    json_put(manifest, "stages", timings);
    json_put(manifest, "trials", trials);
    json_put(manifest, "reply", reply);
    return manifest;
}
