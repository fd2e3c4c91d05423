/* How two versions of an analysis differ. */
#pragma once

#include "core/spool/spool.h"

/* {analysis, from, to, changes: [{part, filename, diff}]}. A `part` is title, description, question, tables,
 * sql (with its input's `filename`), script or outputs, and `diff` is unified hunks (see hunks.h). A `to` of
 * 0 is the current version, and a `from` of 0 the one before `to`; version 1 is compared with nothing.
 * An unknown id or version is an OUTCOME_REJECT error. */
json_t *diff_versions(const Spool *spool, const char *id, int from, int to, GError **error);
