#include "service/client/story.h"

#include <sys/stat.h>

#include "core/base/text.h"
#include "core/spool/jobdir.h"
#include "core/spool/outputs.h"
#include "core/spool/trials.h"
#include "core/spool/work.h"
#include "service/client/client.h"

static void add_title(json_t *story, const char *dir)
{
    json_auto_t *task = jobdir_read(dir, JOB_TASK);
    json_auto_t *request = task ? NULL : jobdir_read(dir, JOB_REQUEST);
    json_put_text(story, "title", json_text(task ? json_object_get(task, "recipe") : request, "title"));
}

/* NULL when work/ has no envelope for the job, because it is only just being made or has finished. */
static json_t *describe_running(const Spool *spool, const char *job)
{
    g_autofree char *dir = spool_work_path(spool, job), *progress = client_describe_progress(spool, job);
    json_t *story = jobdir_read(dir, JOB_ENVELOPE);
    if (!story)
        return NULL;
    json_auto_t *notes = jobdir_read_notes(dir, JOB_FIRST_STAGE);
    json_object_update(story, json_object_get(notes, "reply"));
    json_put_text(story, "status", "running");
    json_put_text(story, "progress", progress);
    add_title(story, dir);
    return story;
}

/* Unix microseconds, or -1 when there is no such file. */
static gint64 written_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
                                    : -1;
}

/* The stages of a running job, with estimated times, since the measured ones are not written until the checks
 * end. A stage writes its notes last, so that file's time is taken as the stage's end. */
static json_t *stages_so_far(const Spool *spool, const char *dir, RequestKind kind)
{
    g_autofree char *rules = g_build_filename(dir, JOB_RULES, NULL);
    json_t *stages = json_array();
    gint64 began = written_at(rules);
    for (const char *const *name = JOB_STAGES; *name && began >= 0; name++) {
        if (!jobdir_has_stage(kind, spool->settings, *name))
            continue;
        g_autofree char *notes = jobdir_notes_path(dir, *name), *started_at = text_time(began);
        gint64 ended = written_at(notes);
        json_t *seconds = ended < 0 ? NULL : json_real((double)MAX(ended - began, 0) / G_USEC_PER_SEC);
        json_array_append_new(
            stages, json_pack("{ss ss so*}", "name", *name, "started_at", started_at, "seconds", seconds));
        began = ended;
    }
    return stages;
}

static json_t *running_story(const Spool *spool, const char *job, const char *place)
{
    g_autofree char *dir = spool_path(spool, place);
    json_t *story = describe_running(spool, job);
    json_auto_t *stages = stages_so_far(spool, dir, request_kind_named(json_text(story, "kind")));
    json_auto_t *trials = trials_describe(dir);
    json_put(story, "stages", stages);
    json_put(story, "trials", trials);
    return story;
}

/* A reply's `outputs` name copies that expire. Replaces each expired copy with the report in history, and
 * drops the reports that gc has freed. */
static void update_outputs(const Spool *spool, json_t *story, const char *place)
{
    json_t *outputs = json_object_get(story, "outputs");
    for (size_t i = json_array_size(outputs); i-- > 0;) {
        const char *copy = json_string_value(json_array_get(outputs, i));
        g_autofree char *original = outputs_original(place, copy);
        if (!jobdir_has(spool->root, original))
            json_array_remove(outputs, i);
        else if (!jobdir_has(spool->root, copy))
            json_array_set_new(outputs, i, json_from_text(original));
    }
}

static gboolean lacks_any(const char *dir, json_t *artifacts)
{
    const char *name;
    json_t *artifact;
    json_object_foreach (artifacts, name, artifact)
        if (!jobdir_has(dir, name))
            return TRUE;
    return FALSE;
}

static json_t *finished_story(const Spool *spool, const char *place, GError **error)
{
    g_autofree char *dir = spool_path(spool, place), *path = g_build_filename(dir, JOB_MANIFEST, NULL);
    json_t *story = json_read(path, error);
    if (!story)
        return NULL;
    json_object_update_missing(story, json_object_get(story, "reply"));
    json_object_del(story, "reply");
    if (lacks_any(dir, json_object_get(story, "artifacts")))
        json_object_set_new(story, "pruned", json_true());
    json_object_del(story, "artifacts");
    update_outputs(spool, story, place);
    add_title(story, dir);
    return story;
}

static void add_trial_files(const Spool *spool, const char *place, json_t *trial)
{
    const char *name = json_text_or(trial, "name", "");
    g_autofree char *log = jobdir_trial_path(place, name, TRIAL_LOG, NULL);
    g_autofree char *folder = jobdir_trial_path(place, name, TRIAL_OUTPUTS, NULL);
    g_autofree char *absolute = spool_path(spool, folder);
    g_autoptr(GPtrArray) filenames = dir_list(absolute, NULL);
    json_auto_t *outputs = json_array();
    for (guint j = 0; filenames && j < filenames->len; j++) {
        g_autofree char *path = g_build_filename(folder, filenames->pdata[j], NULL);
        if (!g_str_has_prefix(filenames->pdata[j], FILE_DRAFT_PREFIX))
            json_array_append_new(outputs, json_from_text(path));
    }
    json_put(trial, "outputs", outputs);
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(trial, "inputs"), i, input) {
        g_autofree char *path = jobdir_trial_path(place, name, TRIAL_INPUTS, json_text(input, "filename"));
        json_put_text(input, "path", jobdir_has(spool->root, path) ? path : NULL);
    }
    g_autofree char *facts = jobdir_trial_path(place, name, TRIAL_FACTS, NULL);
    json_put_text(trial, "values", jobdir_has(spool->root, facts) ? facts : NULL);
    json_put_text(trial, "log", jobdir_has(spool->root, log) ? log : NULL);
}

json_t *story_of_job(const Spool *spool, const char *job, GError **error)
{
    g_autofree char *place = spool_find_job(spool, job), *working = spool_work_path(spool, job);
    g_autofree char *dir = place ? spool_path(spool, place) : NULL;
    gboolean running = g_strcmp0(dir, working) == 0;
    json_auto_t *story = running ? running_story(spool, job, place)
                         : place ? finished_story(spool, place, error)
                                 : NULL;
    if (!place || (running && !story && file_exists(dir))) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no job \"%s\"", job);
        return NULL;
    }
    json_put_text(story, "dir", place);
    size_t i;
    json_t *trial;
    json_array_foreach (json_object_get(story, "trials"), i, trial)
        add_trial_files(spool, place, trial);
    /* The job moved into history while we were reading it, so read it again from there. */
    if (running && !file_exists(dir))
        return story_of_job(spool, job, error);
    return json_incref(story);
}

json_t *story_list_running(const Spool *spool, GError **error)
{
    g_autoptr(GPtrArray) ids = work_list(spool, error);
    json_t *running = ids ? json_array() : NULL;
    for (guint i = 0; ids && i < ids->len; i++)
        json_array_append_new(running, describe_running(spool, ids->pdata[i]));
    return running;
}
