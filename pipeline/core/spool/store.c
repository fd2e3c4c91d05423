#include "core/spool/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <uuid.h>

#include "core/base/outcome.h"
#include "core/request/naming.h"
#include "core/spool/jobdir.h"
#include "core/spool/reports.h"
#include "core/spool/trials.h"
#include "core/spool/work.h"

enum {
    ID_LENGTH = 12
};

/* `latest` is a link to a folder of reports, whose name is REPORTS_FOLDER and a job's id. Renaming a new link
 * over it swaps all the reports at once. */
#define LATEST "latest"
#define REPORTS_FOLDER ".outputs-"
#define DATASETS "datasets"

gboolean store_is_id(const char *text)
{
    return text && strspn(text, "0123456789abcdef") == ID_LENGTH && !text[ID_LENGTH];
}

char *store_id_for_job(const char *job)
{
    uuid_t id;
    uuid_generate_sha1(id, *uuid_get_template("oid"), job, strlen(job));
    return g_strdup_printf("%02x%02x%02x%02x%02x%02x", id[0], id[1], id[2], id[3], id[4], id[5]);
}

static char *analysis_path(const Spool *spool, const char *id, const char *name)
{
    g_autofree char *analyses = spool_analyses_path(spool);
    return g_build_filename(analyses, store_is_id(id) ? id : "unknown", name, NULL);
}

char *store_place(const char *id, const char *dataset)
{
    gboolean is_known = store_is_id(id) && (!dataset || name_is_valid(dataset));
    return g_build_filename(is_known ? id : "unknown", is_known && dataset ? DATASETS : NULL, dataset, NULL);
}

static char *place_path(const Spool *spool, const char *place, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(place ? place : "", "/" DATASETS "/", 2);
    g_autofree char *analyses = spool_analyses_path(spool),
                    *checked = store_place(parts[0], parts[0] ? parts[1] : NULL);
    return g_build_filename(analyses, checked, name, NULL);
}

char *store_version_path(const Spool *spool, const char *id, int version)
{
    g_autofree char *name = g_strdup_printf("v%d.json", version);
    return analysis_path(spool, id, name);
}

int store_current_version(const Spool *spool, const char *id)
{
    g_autofree char *folder = analysis_path(spool, id, NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, NULL);
    int current = 0;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        char *end = NULL;
        guint64 version = name[0] == 'v' ? g_ascii_strtoull(name + 1, &end, 10) : 0;
        if (version > (guint64)current && version < G_MAXINT && g_str_equal(end, ".json"))
            current = (int)version;
    }
    return current;
}

json_t *store_read_version(const Spool *spool, const char *id, int version, GError **error)
{
    int current = store_current_version(spool, id);
    if (current == 0) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "there is no analysis \"%s\"", id);
        return NULL;
    }
    if (version < 0 || version > current) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "analysis %s has no version %d; its newest is %d", id,
                    version, current);
        return NULL;
    }
    g_autofree char *path = store_version_path(spool, id, version ? version : current);
    return json_read(path, error);
}

json_t *store_build_version(const char *id, const json_t *previous, const char *time, const Recipe *recipe,
                            json_t *tables, json_t *note)
{
    json_t *stored =
        json_pack("{ss sI ss ss}", "id", id, "version", (json_int_t)json_count(previous, "version") + 1,
                  "created_at", json_text_or(previous, "created_at", time), "updated_at", time);
    json_object_update_new(stored, recipe_to_json(recipe));
    json_put(stored, "tables", tables);
    json_put(stored, "optimization_note", note);
    return stored;
}

static gboolean list_place(const char *folder, gboolean has_datasets, GPtrArray *paths, GError **error);

static gboolean list_datasets(const char *folder, GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(folder, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        if (!name_is_valid(names->pdata[i]) || !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (!list_place(path, FALSE, paths, error))
            return FALSE;
    }
    return names != NULL;
}

static gboolean list_place(const char *folder, gboolean has_datasets, GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(folder, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (has_datasets && g_str_equal(name, DATASETS) && g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!list_datasets(path, paths, error))
                return FALSE;
        } else if (!g_str_equal(name, LATEST) && !g_str_has_prefix(name, REPORTS_FOLDER) &&
                   !g_str_has_prefix(name, FILE_DRAFT_PREFIX)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    return names != NULL;
}

GPtrArray *store_list_files(const Spool *spool, GError **error)
{
    g_autofree char *analyses = spool_analyses_path(spool);
    g_autoptr(GPtrArray) ids = dir_list(analyses, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; ids && i < ids->len; i++) {
        g_autofree char *path = g_build_filename(analyses, ids->pdata[i], NULL);
        if (!store_is_id(ids->pdata[i]) || !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (!list_place(path, TRUE, paths, error))
            return NULL;
    }
    return ids ? g_steal_pointer(&paths) : NULL;
}

char *store_latest_path(const Spool *spool, const char *place)
{
    return place_path(spool, place, LATEST);
}

char *store_latest_job(const Spool *spool, const char *place)
{
    g_autofree char *path = store_latest_path(spool, place);
    g_autofree char *target = g_file_read_link(path, NULL);
    return target && g_str_has_prefix(target, REPORTS_FOLDER) ? g_strdup(target + strlen(REPORTS_FOLDER))
                                                              : NULL;
}

static Fd lock_folder(const char *folder, GError **error)
{
    return dir_make(folder, error) ? dir_lock(folder, LOCK_EX, error) : -1;
}

Fd store_lock(const Spool *spool, const char *id, GError **error)
{
    g_autofree char *folder = analysis_path(spool, id, NULL);
    return lock_folder(folder, error);
}

Fd store_lock_name(const Spool *spool, const char *name, char **holder, GError **error)
{
    g_autofree char *analyses = spool_analyses_path(spool);
    g_auto(Fd) lock = lock_folder(analyses, error);
    g_autoptr(GPtrArray) ids = lock >= 0 ? dir_list(analyses, error) : NULL;
    for (guint i = 0; ids && !*holder && i < ids->len; i++) {
        json_auto_t *stored = store_read_version(spool, ids->pdata[i], 0, NULL);
        if (g_strcmp0(json_text(stored, "name"), name) == 0)
            *holder = g_strdup(ids->pdata[i]);
    }
    return ids ? g_steal_fd(&lock) : -1;
}

gboolean store_add_version(const Spool *spool, const char *id, int version, const json_t *stored,
                           GError **error)
{
    g_autofree char *folder = analysis_path(spool, id, NULL);
    g_autofree char *path = store_version_path(spool, id, version);
    g_autofree char *text = json_pretty(stored), *present = NULL;
    if (!file_sync_parent(folder, error) ||
        (file_exists(path) && !g_file_get_contents(path, &present, NULL, error)))
        return FALSE;
    if (g_strcmp0(present, text) == 0)
        return file_sync(folder, error);
    return file_publish(path, text, strlen(text), PUBLISH_DURABLE | PUBLISH_EXCLUSIVE, error);
}

static gboolean copy_job_reports(const Spool *spool, const char *job, const char *to, GError **error)
{
    g_autofree char *place = spool_find_job(spool, job);
    if (!place) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "the folder of job %s is gone", job);
        return FALSE;
    }
    g_autofree char *dir = spool_path(spool, place), *name = trials_result_path(dir, TRIAL_OUTPUTS);
    g_autofree char *from = g_build_filename(dir, name, NULL);
    return tree_remove(to, error) && reports_copy(spool, from, to, TRUE, error) &&
           file_sync_parent(to, error);
}

static gboolean was_taken_later(const Spool *spool, const char *job, const char *than)
{
    json_auto_t *first = work_read_envelope(spool, job);
    json_auto_t *second = work_read_envelope(spool, than);
    return work_compare_order(first, second) > 0;
}

/* Removes drafts and old folders of reports. The folder that was just replaced stays, since a reader may have
 * followed the link a moment ago. */
static void remove_old_reports(const char *folder, const char *job, const char *previous_job)
{
    g_autoptr(GPtrArray) names = dir_list(folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gboolean kept = g_str_has_suffix(name, job) || (previous_job && g_str_has_suffix(name, previous_job));
        if (g_str_has_prefix(name, FILE_DRAFT_PREFIX) || (g_str_has_prefix(name, REPORTS_FOLDER) && !kept))
            tree_remove(path, NULL);
    }
}

/* A dataset's folder is made by its first good run. */
static gboolean make_place(const char *folder, GError **error)
{
    g_autofree char *datasets = g_path_get_dirname(folder);
    return dir_make(folder, error) && file_sync(datasets, error) && file_sync_parent(datasets, error);
}

gboolean store_set_latest(const Spool *spool, const char *place, const char *job, LatestRule rule,
                          GError **error)
{
    g_autofree char *latest = store_latest_path(spool, place), *previous = store_latest_job(spool, place);
    if (g_strcmp0(previous, job) == 0 || (rule == LATEST_IF_LATER && was_taken_later(spool, previous, job)))
        return file_sync_parent(latest, error);

    g_autofree char *name = g_strconcat(REPORTS_FOLDER, job, NULL);
    g_autofree char *folder = place_path(spool, place, NULL), *reports = place_path(spool, place, name);
    g_autofree char *draft = file_draft_path(latest);
    if ((!previous && !store_is_id(place) && !make_place(folder, error)) ||
        !copy_job_reports(spool, job, reports, error))
        return FALSE;
    if (symlink(name, draft) != 0 || rename(draft, latest) != 0)
        return file_fail(error, "write", latest);
    if (!file_sync(folder, error))
        return FALSE;
    remove_old_reports(folder, job, previous);
    return TRUE;
}

gboolean store_mark_stale(const Spool *spool, const char *place, const char *job, const char *notice,
                          GError **error)
{
    g_autofree char *latest_job = store_latest_job(spool, place);
    if (!latest_job || was_taken_later(spool, latest_job, job))
        return TRUE;
    g_autofree char *path = place_path(spool, place, LATEST "/" STORE_STALE_NOTICE);
    return file_publish(path, notice, strlen(notice), PUBLISH_DURABLE, error);
}
