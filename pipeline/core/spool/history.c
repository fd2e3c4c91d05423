#include "core/spool/history.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/digest.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"
#include "core/spool/reports.h"

/* The reply is first written under this name inside the job's folder, so that a kill leaves no draft directly
 * in work/. */
#define DRAFT_REPLY ".reply"

gboolean history_unseal(const Work *work, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(work->dir, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = work_path(work, name);
        if ((g_str_equal(name, JOB_SUMS) || g_str_equal(name, JOB_MANIFEST) || name[0] == '.') &&
            !tree_remove(path, error))
            return FALSE;
    }
    return names != NULL;
}

/* Hashes a file into `artifacts`, and adds it to `unsynced` unless it is older than `synced_before`. */
static gboolean add_artifact(const Work *work, const char *name, struct timespec synced_before,
                             json_t *artifacts, GPtrArray *unsynced, GError **error)
{
    g_autofree char *path = work_path(work, name);
    /* For a link to a shared library, record the library's hash, as sha256sum would. The library was synced
     * when it was stored. */
    g_autofree char *library = reports_linked_library(path);
    g_autofree char *digest = library ? g_strdup(library) : digest_file(path, error);
    struct stat status;
    if (!digest || (lstat(path, &status) != 0 && !file_fail(error, "read", path)))
        return FALSE;
    gboolean newer = status.st_mtim.tv_sec != synced_before.tv_sec
                         ? status.st_mtim.tv_sec > synced_before.tv_sec
                         : status.st_mtim.tv_nsec >= synced_before.tv_nsec;
    json_object_set_new(artifacts, name,
                        json_pack("{ss sI}", "sha256", digest, "bytes", (json_int_t)status.st_size));
    if (newer && !library)
        g_ptr_array_add(unsynced, g_steal_pointer(&path));
    return TRUE;
}

static json_t *list_artifacts(const Work *work, GPtrArray *unsynced, GError **error)
{
    g_autofree char *checkpoint = work_path(work, JOB_CHECKED);
    struct stat status;
    struct timespec synced_before = stat(checkpoint, &status) == 0 ? status.st_mtim : (struct timespec){0};
    g_autoptr(GPtrArray) names = tree_list(work->dir, error);
    json_auto_t *artifacts = json_object();
    for (guint i = 0; names && i < names->len; i++)
        if (!add_artifact(work, names->pdata[i], synced_before, artifacts, unsynced, error))
            return NULL;
    return names ? json_incref(artifacts) : NULL;
}

static gboolean add_file(const Work *work, const char *name, const char *text, GPtrArray *unsynced,
                         GError **error)
{
    char *path = work_path(work, name);
    g_ptr_array_add(unsynced, path);
    return file_publish(path, text, strlen(text), PUBLISH_PLAIN, error);
}

gboolean history_seal(const Spool *spool, const Work *work, json_t *manifest, GError **error)
{
    g_autoptr(GPtrArray) unsynced = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *artifacts = list_artifacts(work, unsynced, error);
    if (!artifacts)
        return FALSE;
    json_object_set(manifest, "artifacts", artifacts);
    g_autofree char *text = json_pretty(manifest), *digest = digest_bytes(text, strlen(text));

    g_autoptr(GString) sums = g_string_new(NULL);
    const char *name;
    json_t *artifact;
    json_object_foreach (artifacts, name, artifact)
        g_string_append_printf(sums, "%s  %s\n", json_text(artifact, "sha256"), name);
    g_string_append_printf(sums, "%s  %s\n", digest, JOB_MANIFEST);

    g_autofree char *reply = json_pretty(manifest_read(manifest).reply.json);
    if (!add_file(work, JOB_MANIFEST, text, unsynced, error) ||
        !add_file(work, JOB_SUMS, sums->str, unsynced, error) ||
        !add_file(work, DRAFT_REPLY, reply, unsynced, error))
        return FALSE;
    /* The job is sealed only when the reply is renamed out of its folder. Until then the order of these
     * writes does not matter, so they are synced together. */
    g_ptr_array_add(unsynced, g_strdup(work->dir));
    g_autofree char *draft = work_path(work, DRAFT_REPLY), *seal = work_pending_reply_path(spool, work->id);
    return files_sync(unsynced, error) && (rename(draft, seal) == 0 || file_fail(error, "write", seal));
}

static gboolean append_once(const Spool *spool, const Work *work, const Manifest *manifest, gboolean resumed,
                            GError **error)
{
    g_autofree char *sums_path = work_path(work, JOB_SUMS), *ledger_path = spool_ledger_path(spool);
    g_autofree char *sums = digest_file(sums_path, error);
    g_auto(Fd) ledger = sums ? ledger_lock(spool, error) : -1;
    json_auto_t *found = NULL;
    if (ledger < 0 || (resumed && !ledger_find_job(spool, work->id, &found, error)))
        return FALSE;
    json_auto_t *entry = manifest_entry(manifest, sums);
    return found ? file_sync(ledger_path, error) : ledger_append(ledger, entry, error);
}

static gboolean move_to(const Spool *spool, Work *work, const char *relative, GError **error)
{
    g_autofree char *dir = spool_path(spool, relative), *day = g_path_get_dirname(dir);
    if (!dir_make(day, error) || !file_sync_parent(day, error))
        return FALSE;
    if (rename(work->dir, dir) != 0)
        return file_fail(error, "write", dir);
    g_free(work->dir);
    work->dir = g_steal_pointer(&dir);
    return file_sync(day, error);
}

json_t *history_record(const Spool *spool, Work *work, gboolean resumed, GError **error)
{
    g_autofree char *path = work_path(work, JOB_MANIFEST), *folder = spool_work_path(spool, NULL);
    json_auto_t *json = json_read(path, error);
    Manifest manifest = manifest_read(json);
    /* Sealing renamed the reply from the job's folder into work/. Both folders are synced first, so that the
     * ledger line cannot survive a power cut that undoes the seal. */
    if (!json || !file_sync(work->dir, error) || !file_sync(folder, error) ||
        !append_once(spool, work, &manifest, resumed, error) ||
        !move_to(spool, work, manifest.reply.dir, error) || !file_sync(folder, error))
        return NULL;
    return json_incref((json_t *)manifest.reply.json);
}

/* Two requests had the same filename. The reply to the one that was taken later stays, whichever finishes
 * first. */
static gboolean replace_reply(const Spool *spool, const Work *work, const char *pending, const char *path,
                              GError **error)
{
    g_auto(Fd) lock = ledger_lock(spool, error);
    if (lock < 0)
        return FALSE;
    json_auto_t *present = json_read(path, NULL);
    json_auto_t *answered = work_read_envelope(spool, reply_read(present).job);
    if (work_compare_order(answered, work->envelope) >= 0)
        return tree_remove(pending, error);
    return rename(pending, path) == 0 || file_fail(error, "write", path);
}

gboolean history_answer(const Spool *spool, const Work *work, GError **error)
{
    g_autofree char *pending = work_pending_reply_path(spool, work->id);
    if (work->kind == REQUEST_KINDS)
        return tree_remove(pending, error);
    g_autofree char *name = work_request_name(work->envelope),
                    *path = spool_reply_path(spool, work->kind, name);
    if (!file_rename_new(pending, path) &&
        !(errno == EEXIST ? replace_reply(spool, work, pending, path, error)
                          : file_fail(error, "write", path)))
        return FALSE;
    return file_sync_parent(path, error);
}
