#include "service/audit/mend.h"

#include <stdio.h>
#include <string.h>

#include "core/base/digest.h"
#include "core/spool/catalog.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/manifest.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"
#include "service/audit/record.h"
#include "service/watcher/runner.h"

json_t *mend_entry_of(const Spool *spool, const char *place)
{
    g_autofree char *dir = spool_path(spool, place), *path = g_build_filename(dir, JOB_SUMS, NULL);
    g_autofree char *sums = digest_file(path, NULL), *job = g_path_get_basename(place);
    g_autoptr(JobRecord) record =
        sums && spool_is_job_id(job) ? record_check_at(spool, job, sums, place) : NULL;
    if (!record || json_array_size(record->problems) > 0 || record->absent->len > 0)
        return NULL;
    Manifest manifest = manifest_read(record->manifest);
    g_autofree char *home = spool_history_dir(job, manifest.reply.reasons != NULL);
    return g_strcmp0(manifest.reply.job, job) == 0 && g_strcmp0(manifest.reply.dir, home) == 0
               ? manifest_entry(&manifest, sums)
               : NULL;
}

static gboolean move(const char *from, const char *to, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(to);
    return dir_make(folder, error) && (rename(from, to) == 0 || file_fail(error, "move", from)) &&
           file_sync(folder, error) && file_sync_parent(from, error);
}

static gboolean set_aside(const Spool *spool, const char *path, GError **error)
{
    g_autofree char *unique = spool_new_job_id(), *folder = spool_set_aside_path(spool, unique);
    g_autofree char *kept = g_build_filename(folder, spool_relative(spool, path), NULL);
    return move(path, kept, error);
}

/* Makes an unfinished job start again from lint. A version or latest report that it had committed is
 * withdrawn, since the new try will write other bytes. That is safe because the job's sender has had no
 * reply. */
static gboolean restart(const Spool *spool, const char *dir, GError **error)
{
    g_autofree char *id = g_path_get_basename(dir), *seal = work_pending_reply_path(spool, id),
                    *analysis = NULL;
    Work work = {.id = id, .dir = (char *)dir};
    int version = runner_committed_version(spool, &work, &analysis);
    json_auto_t *notes = jobdir_read_notes(dir, JOB_FIRST_STAGE);
    const char *dataset = version ? NULL : reply_read(json_object_get(notes, "reply")).dataset;
    g_autofree char *saved = store_version_path(spool, analysis, version),
                    *place = store_place(analysis, dataset);
    g_autofree char *latest = store_latest_path(spool, place), *latest_job = store_latest_job(spool, place);
    g_autofree char *checkpoint = work_path(&work, JOB_CHECKED);
    /* If a later version was built on this job's, the job's cannot be withdrawn. The job then keeps its
     * verdict, and is only sealed again. */
    if (version && version != store_current_version(spool, analysis))
        return tree_remove(seal, error);
    return tree_remove(seal, error) && (g_strcmp0(latest_job, id) != 0 || tree_remove(latest, error)) &&
           (!version || set_aside(spool, saved, error)) && tree_remove(checkpoint, error) &&
           work_reset_order(spool, &work, error);
}

static gboolean recall(const Spool *spool, const char *dir, GError **error)
{
    return work_set_lent(spool, strrchr(dir, '/') + 1, FALSE, error);
}

static gboolean move_to_history(const Spool *spool, const char *dir, GError **error)
{
    json_auto_t *entry = mend_entry_of(spool, spool_relative(spool, dir));
    g_autofree char *home = entry ? spool_path(spool, json_text(entry, "dir")) : NULL;
    return !home || move(dir, home, error);
}

static gboolean record(const Spool *spool, const char *dir, GError **error)
{
    json_auto_t *entry = mend_entry_of(spool, spool_relative(spool, dir));
    g_auto(Fd) ledger = ledger_lock(spool, error);
    return ledger >= 0 && (!entry || ledger_append(ledger, entry, error));
}

/* Builds a missing version again from the job that saved it. The result is written only if it has the SHA-256
 * that the job recorded. */
static gboolean rebuild_version(const Spool *spool, const char *dir, GError **error)
{
    json_auto_t *json = jobdir_read(dir, JOB_MANIFEST);
    json_auto_t *verdict = jobdir_read(dir, JOB_CHECKED);
    Manifest manifest = manifest_read(json);
    const Reply *reply = &manifest.reply;
    /* The task has the recipe with all that it inherited. */
    json_auto_t *task = jobdir_read(dir, JOB_TASK);
    if (!store_is_id(reply->analysis) || !json_text(verdict, "time") || !task)
        return TRUE;
    json_auto_t *previous =
        reply->version > 1 ? store_read_version(spool, reply->analysis, reply->version - 1, NULL) : NULL;
    g_autoptr(Recipe) recipe = recipe_from_json(json_object_get(task, "recipe"));
    json_auto_t *stored = store_build_version(reply->analysis, previous, json_text(verdict, "time"), recipe,
                                              reply->tables, reply->optimization_note);
    g_autofree char *text = json_pretty(stored), *digest = digest_bytes(text, strlen(text));
    if (g_strcmp0(digest, manifest.version_sha256) != 0)
        return TRUE;
    g_auto(Fd) lock = store_lock(spool, reply->analysis, error);
    return lock >= 0 && store_add_version(spool, reply->analysis, reply->version, stored, error);
}

/* Makes latest/ again from the last good run, and marks it as stale if a later run failed. */
static gboolean relink_latest(const Spool *spool, const char *folder, GError **error)
{
    g_autofree char *analyses = spool_analyses_path(spool);
    const char *place = folder + strlen(analyses) + 1;
    g_autofree char *id = g_strndup(place, strcspn(place, "/"));
    json_auto_t *summary = catalog_get(spool, id, error);
    g_auto(Fd) lock = summary ? store_lock(spool, id, error) : -1;
    g_autofree char *latest = store_latest_path(spool, place);
    const json_t *state = summary_state(summary, store_is_id(place) ? NULL : strrchr(place, '/') + 1);
    const char *good = json_text(json_object_get(state, "last_good_run"), "job");
    const char *last = json_text(json_object_get(state, "last_run"), "job");
    g_autofree char *notice = g_strdup_printf(STORE_STALE_START "%s, failed.\n", last);
    /* What is there is set aside first. It may be a real folder, if the backup tool followed links, and a
     * link cannot be renamed over a folder. */
    return lock >= 0 && (!file_exists(latest) || set_aside(spool, latest, error)) &&
           store_set_latest(spool, place, good, LATEST_ALWAYS, error) &&
           (!json_flag(state, "stale") || store_mark_stale(spool, place, last, notice, error));
}

static const struct {
    const char *name;
    gboolean (*act)(const Spool *spool, const char *path, GError **error);
} ACTIONS[] = {
    [MEND_SET_ASIDE] = {"set_aside", set_aside},
    [MEND_RESTART] = {"restart", restart},
    [MEND_RECALL] = {"recall", recall},
    [MEND_MOVE_TO_HISTORY] = {"move_to_history", move_to_history},
    [MEND_RECORD] = {"record", record},
    [MEND_REBUILD_VERSION] = {"rebuild_version", rebuild_version},
    [MEND_RELINK_LATEST] = {"relink_latest", relink_latest},
};

const char *mend_action_name(MendAction action)
{
    return ACTIONS[action].name;
}

gboolean mend(const Spool *spool, MendAction action, const char *place, GError **error)
{
    g_autofree char *path = spool_path(spool, place);
    return ACTIONS[action].act(spool, path, error);
}
