/* How one of a report's values has moved from run to run. */
#pragma once

#include "core/spool/spool.h"

/* Reads the facts of an analysis's last `runs` good runs on `dataset`, or on its own tables if that is NULL.
 * Returns {value, values, points}. `values` names the numbers in the newest report. `value` is the one named
 * `wanted`, or else the first whose name contains `wanted`, which may be NULL. `points` is [{job, time,
 * version, value}], oldest first. A run that lacks the value, or whose facts were freed, has no point. */
json_t *trend_of(const Spool *spool, const char *id, const char *dataset, const char *wanted, gint64 runs,
                 GError **error);
