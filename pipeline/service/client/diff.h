/* How two versions of an analysis differ. */
#pragma once

#include "core/spool/spool.h"

/* Returns {analysis, from, to, changes: [{part, filename, diff}]}. A `part` is a key of the recipe, or "sql"
 * for the query of the input `filename`. `diff` is unified hunks (see hunks.h). A `to` of 0 means the current
 * version, and a `from` of 0 the one before `to`. Version 1 is compared with an empty recipe. An unknown id
 * or version is an OUTCOME_REJECT error. */
json_t *diff_versions(const Spool *spool, const char *id, int from, int to, GError **error);
