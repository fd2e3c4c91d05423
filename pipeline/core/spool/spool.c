#include "core/spool/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/outcome.h"
#include "core/spool/access.h"

#define SETTINGS_FILE "assay.conf"
static const char *const HISTORIES[] = {"done", "failed"};

static gboolean reinitialize(const char *root, const char *conninfo, GError **error)
{
    g_autoptr(Spool) spool = spool_open(root, error);
    if (spool && conninfo && !g_str_equal(conninfo, spool->settings->database.conninfo)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "%s is already a spool, on another database. To change that, edit `conninfo` in its %s",
                    spool->root, SETTINGS_FILE);
        return FALSE;
    }
    return spool && spool_prepare_writes(spool, error) && access_lay_out(spool, error);
}

/* A spool that root makes in a user's own folder, or directly in a user's home, is meant for that user. */
static gboolean become_future_owner(const char *root, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(root);
    struct stat status;
    const struct passwd *user =
        !file_exists(root) && stat(parent, &status) == 0 ? getpwuid(status.st_uid) : NULL;
    return access_become_owner(user && g_str_equal(user->pw_dir, parent) ? parent : root, error);
}

gboolean spool_create(const char *root, const char *conninfo, GError **error)
{
    Spool spool = {.root = (char *)root};
    g_autofree char *settings = spool_settings_path(&spool);
    if (file_exists(settings))
        return reinitialize(root, conninfo, error);

    g_autofree char *text = settings_template(conninfo ? conninfo : "");
    g_autofree char *ledger = spool_ledger_path(&spool);
    g_autofree char *absolute = g_canonicalize_filename(root, NULL);
    /* assay.conf is written last, because a folder counts as a spool as soon as it has that file. */
    return settings_check_conninfo(conninfo ? conninfo : "", error) && become_future_owner(absolute, error) &&
           access_lay_out(&spool, error) &&
           (file_exists(ledger) || file_publish(ledger, "", 0, PUBLISH_DURABLE | PUBLISH_PRIVATE, error)) &&
           file_sync_parent(absolute, error) &&
           file_publish(settings, text, strlen(text), PUBLISH_DURABLE | PUBLISH_PRIVATE, error);
}

Spool *spool_open(const char *root, GError **error)
{
    g_autoptr(Spool) spool = g_new0(Spool, 1);
    spool->root = g_canonicalize_filename(root, NULL);
    g_autoptr(GError) problem = NULL;
    if (spool_reload(spool, &problem))
        return g_steal_pointer(&spool);
    if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
        g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOTDIR))
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "%s is not a spool: it has no %s. Make one with `assay init`, or name one with --spool",
                    spool->root, SETTINGS_FILE);
    else if (g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_ACCES))
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "%s is closed to this user. Its owner can let senders in with `assay init --group NAME`",
                    spool->root);
    else
        g_propagate_error(error, g_steal_pointer(&problem));
    return NULL;
}

Spool *spool_open_around(const char *job_dir, GError **error)
{
    g_autofree char *job = g_canonicalize_filename(job_dir, NULL);
    g_autofree char *parent = g_path_get_dirname(job);
    g_autofree char *root =
        g_canonicalize_filename(g_str_has_suffix(parent, "/work") ? ".." : "../..", parent);
    return spool_open(root, error);
}

gboolean spool_reload(Spool *spool, GError **error)
{
    g_autofree char *path = spool_settings_path(spool);
    Settings *settings = settings_load(path, error);
    if (!settings)
        return FALSE;
    g_clear_pointer(&spool->settings, settings_free);
    spool->settings = settings;
    return TRUE;
}

void spool_free(Spool *spool)
{
    g_clear_pointer(&spool->settings, settings_free);
    g_free(spool->root);
    g_free(spool);
}

char *spool_path(const Spool *spool, const char *relative)
{
    return g_build_filename(spool->root, relative, NULL);
}

const char *spool_relative(const Spool *spool, const char *path)
{
    const char *rest = path + strlen(spool->root);
    return rest + (*rest == '/');
}

char *spool_settings_path(const Spool *spool)
{
    return spool_path(spool, SETTINGS_FILE);
}

char *spool_incoming_path(const Spool *spool, RequestKind kind, const char *name)
{
    return g_build_filename(spool->root, "incoming", request_kind_folder(kind), name, NULL);
}

char *spool_reply_path(const Spool *spool, RequestKind kind, const char *name)
{
    return g_build_filename(spool->root, "replies", request_kind_folder(kind), name, NULL);
}

char *spool_work_path(const Spool *spool, const char *job)
{
    return g_build_filename(spool->root, "work", job, NULL);
}

char *spool_ledger_path(const Spool *spool)
{
    return spool_path(spool, "ledger.jsonl");
}

char *spool_catalog_path(const Spool *spool)
{
    return spool_path(spool, "catalog.cache");
}

char *spool_analyses_path(const Spool *spool)
{
    return spool_path(spool, "analyses");
}

char *spool_set_aside_path(const Spool *spool, const char *job)
{
    return g_build_filename(spool->root, "set-aside", job, NULL);
}

char *spool_batches_path(const Spool *spool, const char *name)
{
    return g_build_filename(spool->root, "batches", name, NULL);
}

char *spool_lock_path(const Spool *spool, const char *name)
{
    return g_build_filename(spool->root, "locks", name, NULL);
}

char *spool_new_job_id(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S-%f");
    return g_strdup_printf("%s-%06x", time, arc4random() & 0xffffff);
}

gboolean spool_is_job_id(const char *text)
{
    const char *shape = "00000000-000000-000000-ffffff";
    for (; text && *shape; text++, shape++)
        if (!(*shape == '0'   ? g_ascii_isdigit(*text)
              : *shape == 'f' ? g_ascii_isxdigit(*text)
                              : *text == '-'))
            return FALSE;
    return text && !*text;
}

char *spool_history_dir(const char *job, gboolean failed)
{
    return g_strdup_printf("%s/%.4s-%.2s-%.2s/%s", HISTORIES[failed != FALSE], job, job + 4, job + 6, job);
}

char *spool_find_job(const Spool *spool, const char *job)
{
    if (!spool_is_job_id(job))
        return NULL;
    /* Look in work/ first, so that a job which moves into history meanwhile is still found. */
    g_autofree char *working = g_strconcat("work/", job, NULL);
    g_autofree char *done = spool_history_dir(job, FALSE), *failed = spool_history_dir(job, TRUE);
    const char *places[] = {working, done, failed};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = spool_path(spool, places[i]);
        if (file_exists(path))
            return g_strdup(places[i]);
    }
    return NULL;
}

/* Adds what lies `depth` folders below `relative`, and any file on the way there. */
static gboolean list_below(const Spool *spool, const char *relative, int depth, GPtrArray *found,
                           GError **error)
{
    g_autofree char *path = spool_path(spool, relative);
    if (depth == 0 || g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(found, g_strdup(relative));
        return TRUE;
    }
    g_autoptr(GPtrArray) names = dir_list(path, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(relative, names->pdata[i], NULL);
        if (!list_below(spool, child, depth - 1, found, error))
            return FALSE;
    }
    return names != NULL;
}

GPtrArray *spool_list_history(const Spool *spool, GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(HISTORIES); i++)
        if (!list_below(spool, HISTORIES[i], 2, found, error))
            return NULL;
    return g_steal_pointer(&found);
}

Fd spool_lock_history(const Spool *spool, int how, GError **error)
{
    return dir_lock(spool->root, how, error);
}
