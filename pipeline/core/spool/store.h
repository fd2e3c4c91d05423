/* analyses/: the saved versions and each analysis's latest good report. The commit stage writes here,
 * and so do `assay accept` and a repair. */
#pragma once

#include "core/request/recipe.h"
#include "core/spool/spool.h"

/* An analysis id is 12 lower-case hex digits. The functions below take any other text for an unknown id. */
gboolean store_is_id(const char *text);

/* The id that a first save by `job` gets: the same however often it is repeated. */
char *store_id_for_job(const char *job);

/* The highest version saved, or 0 when there is no such analysis. */
int store_current_version(const Spool *spool, const char *id);

char *store_version_path(const Spool *spool, const char *id, int version);

/* The stored version; 0 means the current one. An unknown id or version is an OUTCOME_REJECT error. */
json_t *store_read_version(const Spool *spool, const char *id, int version, GError **error);

/* What is stored as the version after `previous`, which is NULL for the first. `note` may be NULL. */
json_t *store_build_version(const char *id, const json_t *previous, const char *time, const Recipe *recipe,
                            json_t *tables, json_t *note);

/* The absolute path of everything in analyses/ that is a version or has no business there. */
GPtrArray *store_list_files(const Spool *spool, GError **error);

/* A place is a folder below analyses/ that has a latest/: an analysis's id, or "ID/datasets/NAME" for its
 * runs on a dataset. Either argument may be NULL. */
char *store_place(const char *id, const char *dataset);

/* The stable path of the latest good outputs, and the job that made them (NULL when there is none). */
char *store_latest_path(const Spool *spool, const char *place);
char *store_latest_job(const Spool *spool, const char *place);

/* Locks the analyses' names until the descriptor is closed. Sets `holder` to the id of the analysis whose
 * current version has this name, if any. It reads every one, since the catalog lags behind a commit. */
Fd store_lock_name(const Spool *spool, const char *name, char **holder, GError **error);

/* Lies among the latest outputs from a failed run until the next good one. */
#define STORE_STALE_NOTICE "STALE.txt"
#define STORE_STALE_START "The reports in this folder are not fresh: a later run, job "

/* Makes the analysis's folder if need be and locks it against other writers until the descriptor is closed.
 * The three functions after it need that lock. */
Fd store_lock(const Spool *spool, const char *id, GError **error);

/* An identical repeat succeeds. Fails with G_FILE_ERROR_EXIST when that version is there and differs. */
gboolean store_add_version(const Spool *spool, const char *id, int version, const json_t *stored,
                           GError **error);

typedef enum {
    LATEST_IF_LATER, /* unless those of a job that was taken later are there */
    LATEST_ALWAYS,   /* the first of a new version */
} LatestRule;

/* Swaps in the job's reports, which must be synced, as the latest. They are whole pages there. */
gboolean store_set_latest(const Spool *spool, const char *place, const char *job, LatestRule rule,
                          GError **error);

/* Marks the latest outputs as older than the failed `job`. */
gboolean store_mark_stale(const Spool *spool, const char *place, const char *job, const char *notice,
                          GError **error);
