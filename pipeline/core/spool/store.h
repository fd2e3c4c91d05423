/* analyses/: the saved versions and each analysis's latest good report. The commit stage writes here,
 * and so do `assay accept` and a repair. */
#pragma once

#include "core/request/recipe.h"
#include "core/spool/spool.h"

/* An analysis's id is 12 lower-case hex digits. The functions below treat any other text as an unknown id, so
 * it can never lead out of analyses/. */
gboolean store_is_id(const char *text);

/* The id of the analysis that `job` creates. It is derived from the job's id, so a commit that is repeated
 * gives the same one. */
char *store_id_for_job(const char *job);

/* The highest version saved, or 0 when there is no such analysis. */
int store_current_version(const Spool *spool, const char *id);

char *store_version_path(const Spool *spool, const char *id, int version);

/* The stored version; 0 means the current one. An unknown id or version is an OUTCOME_REJECT error. */
json_t *store_read_version(const Spool *spool, const char *id, int version, GError **error);

/* Builds the JSON of the version that follows `previous`, which is NULL for version 1. `note` is the
 * optimization note, and may be NULL. */
json_t *store_build_version(const char *id, const json_t *previous, const char *time, const Recipe *recipe,
                            json_t *tables, json_t *note);

/* The absolute paths of the version files in analyses/, and of any unexpected entries there. Latest reports
 * and drafts are left out. */
GPtrArray *store_list_files(const Spool *spool, GError **error);

/* A place names a folder below analyses/ that has a latest/. It is "ID" for an analysis's own tables, with a
 * NULL `dataset`, and "ID/datasets/NAME" for a dataset. An invalid id or name gives a place that does not
 * exist. */
char *store_place(const char *id, const char *dataset);

/* The stable path of the latest good outputs, and the job that made them (NULL when there is none). */
char *store_latest_path(const Spool *spool, const char *place);
char *store_latest_job(const Spool *spool, const char *place);

/* Stops other processes from giving out names until the descriptor is closed. Sets `holder` to the id of the
 * analysis whose current version has this name, if there is one. It reads every current version rather than
 * the catalog, which learns of a commit only when the job has its ledger line. */
Fd store_lock_name(const Spool *spool, const char *name, char **holder, GError **error);

/* The file that lies in latest/ from a failed run until the next good one, and the start of its text. */
#define STORE_STALE_NOTICE "STALE.txt"
#define STORE_STALE_START "The reports in this folder are not fresh: a later run, job "

/* Makes the analysis's folder if need be and locks it against other writers until the descriptor is closed.
 * The three functions after it need that lock. */
Fd store_lock(const Spool *spool, const char *id, GError **error);

/* Writes a version. If it exists with the same bytes, that is a success. If it exists with others, the error
 * is G_FILE_ERROR_EXIST. */
gboolean store_add_version(const Spool *spool, const char *id, int version, const json_t *stored,
                           GError **error);

typedef enum {
    LATEST_IF_LATER, /* unless the latest reports are from a job that was taken later */
    LATEST_ALWAYS,   /* for the first reports of a new version, and for a repair */
} LatestRule;

/* Makes the job's reports, which must be synced, the latest ones in one step. They are copied with their
 * library, so each opens alone. */
gboolean store_set_latest(const Spool *spool, const char *place, const char *job, LatestRule rule,
                          GError **error);

/* Writes `notice` beside the latest reports, unless they are from a job that was taken after the failed
 * `job`. */
gboolean store_mark_stale(const Spool *spool, const char *place, const char *job, const char *notice,
                          GError **error);
