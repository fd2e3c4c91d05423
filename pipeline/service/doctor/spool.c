/* Checks that the spool opens, can be written, and has room for a job. */
#include <errno.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/spool/presence.h"
#include "service/doctor/checks.h"

/* The paths that a job needs to write to. */
static GPtrArray *list_written(const Spool *spool)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, spool_work_path(spool, NULL));
    g_ptr_array_add(paths, spool_analyses_path(spool));
    g_ptr_array_add(paths, spool_ledger_path(spool));
    g_ptr_array_add(paths, spool_lock_path(spool, NULL));
    for (RequestKind kind = 0; kind < REQUEST_KINDS; kind++) {
        g_ptr_array_add(paths, spool_incoming_path(spool, kind, NULL));
        g_ptr_array_add(paths, spool_reply_path(spool, kind, NULL));
    }
    return paths;
}

static gboolean is_writable(json_t *checks, const Spool *spool)
{
    g_autoptr(GPtrArray) paths = list_written(spool);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (access(path, R_OK | W_OK) == 0)
            continue;
        const char *cause = g_strerror(errno);
        checks_add(checks, "spool", CHECK_FAILED,
                   errno == ENOENT
                       ? "`assay init` makes missing folders again. A missing ledger needs a backup."
                       : "Run Assay as the user who owns the spool, or give the spool to this one.",
                   "cannot write %s: %s", path, cause);
        return FALSE;
    }
    return TRUE;
}

static void check_room(json_t *checks, const Spool *spool)
{
    struct statvfs disk = {0};
    statvfs(spool->root, &disk);
    guint64 room = (guint64)disk.f_bavail * disk.f_frsize;
    g_autofree char *free_text = g_format_size(room);
    const Settings *settings = spool->settings;
    if (room < (guint64)megabytes(settings->limits.input_mb + settings->limits.report_mb))
        checks_add(checks, "spool", CHECK_WARNING,
                   "Free some space: `assay gc` removes old jobs' bulky files.",
                   "%s has %s free, less than one job may need", spool->root, free_text);
    else
        checks_add(checks, "spool", CHECK_OK, NULL, "%s, with %s free; %s", spool->root, free_text,
                   presence_of_watcher(spool) ? "a watcher is running" : "no watcher is running");
}

Spool *check_spool(json_t *checks, const char *root)
{
    g_autoptr(GError) error = NULL;
    Spool *spool = spool_open(root, &error);
    if (!spool)
        checks_add(checks, "spool", CHECK_FAILED, NULL, "%s", error->message);
    else if (is_writable(checks, spool))
        check_room(checks, spool);
    return spool;
}
