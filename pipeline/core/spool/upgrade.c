/* Upgrades a spool of an older format. History is never rewritten, so commands that only read need no
 * upgrade. The first command that writes does it.
 *
 * Every step is safe to repeat. The format is recorded in assay.conf, which is replaced last and in one
 * rename. So a kill before that leaves a spool of the old format, which the next writer upgrades. */
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "core/base/outcome.h"
#include "core/spool/access.h"
#include "core/spool/format.h"

/* The old file stays beside the new one, for the comments that its owner wrote. */
static gboolean rewrite_settings(const char *path, gint64 format, const char *refreshed, GError **error)
{
    g_autofree char *old = NULL, *kept = g_strdup_printf("%s.format%d", path, (int)format);
    g_autofree char *target = realpath(path, NULL);
    return g_file_get_contents(path, &old, NULL, error) &&
           file_publish(kept, old, strlen(old), PUBLISH_DURABLE | PUBLISH_PRIVATE, error) &&
           file_publish(target ? target : path, refreshed, strlen(refreshed),
                        PUBLISH_DURABLE | PUBLISH_PRIVATE, error);
}

static gboolean upgrade(const Spool *spool, GError **error)
{
    g_autofree char *path = spool_settings_path(spool);
    g_auto(Fd) lock = spool_lock_history(spool, LOCK_EX, error);
    g_autoptr(Settings) settings = lock >= 0 ? settings_load(path, error) : NULL;
    if (!settings || settings->format == SPOOL_FORMAT)
        return settings != NULL;
    g_autofree char *refreshed = settings_refresh(path, error);
    if (!refreshed || !access_lay_out(spool, error) ||
        !rewrite_settings(path, settings->format, refreshed, error))
        return FALSE;
    complain(OUTCOME_OK,
             "%s now has format %d, and is closed to other users; `assay init --group NAME` lets senders in",
             spool->root, SPOOL_FORMAT);
    return access_lay_out(spool, error);
}

gboolean spool_prepare_writes(const Spool *spool, GError **error)
{
    if (!access_become_owner(spool->root, error))
        return FALSE;
    /* Senders must be able to read their replies. The spool's top folders keep everyone else out. */
    umask(022);
    if (spool->settings->format < SPOOL_FORMAT && !upgrade(spool, error)) {
        g_prefix_error(error, "the spool cannot be upgraded to format %d: ", SPOOL_FORMAT);
        return FALSE;
    }
    spool->settings->format = SPOOL_FORMAT;
    return TRUE;
}
