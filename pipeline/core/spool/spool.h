/* A spool and the paths inside it. Code outside core/spool gets its paths from here, and does not know the
 * layout. */
#pragma once

#include "core/request/request.h"
#include "core/spool/settings_file.h"

typedef struct {
    char *root; /* absolute */
    Settings *settings;
} Spool;

/* Makes the folders, closed to other users, and assay.conf. An existing spool keeps its settings and is
 * upgraded. It is then an error to give a `conninfo` (which may be NULL) that differs from the spool's. */
gboolean spool_create(const char *root, const char *conninfo, GError **error);

/* Opens a spool of this format or an older one. It writes nothing, so a read-only copy opens too. */
Spool *spool_open(const char *root, GError **error);

/* Call this before writing anywhere in the spool other than incoming/. It makes root become the spool's owner
 * (see access.h), and upgrades a spool of an older format. */
gboolean spool_prepare_writes(const Spool *spool, GError **error);

/* Opens the spool that holds a job's folder, in work/ or in history. */
Spool *spool_open_around(const char *job_dir, GError **error);

/* Reads assay.conf again. On failure the old settings stay. */
gboolean spool_reload(Spool *spool, GError **error);

void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Paths are absolute. A NULL `name` or `job` gives the folder. */
char *spool_settings_path(const Spool *spool);
char *spool_incoming_path(const Spool *spool, RequestKind kind, const char *name);
char *spool_reply_path(const Spool *spool, RequestKind kind, const char *name);
char *spool_work_path(const Spool *spool, const char *job);
char *spool_ledger_path(const Spool *spool);
char *spool_catalog_path(const Spool *spool);
char *spool_analyses_path(const Spool *spool);
/* Where something dropped as a request goes when it cannot be copied: a folder or a link, say. */
char *spool_set_aside_path(const Spool *spool, const char *job);
/* The state of batches, a file or folder for each. */
char *spool_batches_path(const Spool *spool, const char *name);
char *spool_lock_path(const Spool *spool, const char *name);

/* The absolute form of a path from a reply, a manifest or the ledger. */
char *spool_path(const Spool *spool, const char *relative);

/* The part of an absolute path that follows the spool's folder. Not a copy. */
const char *spool_relative(const Spool *spool, const char *path);

/* Job ids are "20261008-143201-123456-9f3a2c": they sort by the time at which the request was taken. */
char *spool_new_job_id(void);
gboolean spool_is_job_id(const char *text);

/* "done/2026-10-08/JOB" or "failed/2026-10-08/JOB". */
char *spool_history_dir(const char *job, gboolean failed);

/* The job's folder relative to the spool, whether in history or in work/. NULL when there is none. */
char *spool_find_job(const Spool *spool, const char *job);

/* Every entry of done/DATE/ and failed/DATE/, relative to the spool. */
GPtrArray *spool_list_history(const Spool *spool, GError **error);

/* Locks history until the descriptor is closed. Take LOCK_SH to be sure that no finished job's files are
 * removed meanwhile, and LOCK_EX to remove or mend them. This needs no permission to write. */
Fd spool_lock_history(const Spool *spool, int how, GError **error);
