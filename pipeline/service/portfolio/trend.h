/* How one of a report's values has moved from run to run. */
#pragma once

#include "core/spool/spool.h"

/* Reads the facts of the last `runs` good runs of an analysis on its own tables or, unless that is NULL, on a
 * dataset. Returns {value, values, points}: `values` names the numbers in the newest report, `value` is the
 * first of them whose name is or else holds `wanted` (which may be NULL), and `points` is [{job, time,
 * version, value}], oldest first. A run that lacks the value, or whose facts were freed, has no point. */
json_t *trend_of(const Spool *spool, const char *id, const char *dataset, const char *wanted, gint64 runs,
                 GError **error);
