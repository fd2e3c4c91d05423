/* Recipes kept in git: making the spool match their folders (see folder.h), and the reverse. */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    gboolean dry_run;
    const char *author, *reason; /* for each request that is sent; may be NULL */
} ApplyOptions;

/* Each of `paths` is a recipe's folder, or has such folders below it. A folder that cannot be read, or two
 * for one analysis, is an error before anything is sent. Returns an array of {folder, name, action, note,
 * reply}, where `action` is "unchanged", which has no reply, "create" or "update". */
json_t *apply_folders(const Spool *spool, const json_t *paths, const ApplyOptions *options, GError **error);

/* Writes a folder below `dir` for each analysis that is not archived and has the `tag`, which may be NULL.
 * One that already says the same is left as it is. Returns an array of {folder, id, version, written}. */
json_t *apply_export(const Spool *spool, const char *dir, const char *tag, GError **error);
