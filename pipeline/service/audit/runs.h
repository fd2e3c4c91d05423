/* How the reports of two jobs differ, fact by fact. */
#pragma once

#include "core/spool/spool.h"

/* {from, to, facts: [how many each has], changes: [fact_change_json() with its `text`]}, the largest move
 * first. A job that is unknown, or that has no facts, is an OUTCOME_REJECT error that says why. */
json_t *runs_diff(const Spool *spool, const char *from, const char *to, GError **error);

/* As runs_diff(), for the paths of two facts files. The result has no `from` and `to`. */
json_t *runs_diff_files(const char *from, const char *to, double noise_floor, GError **error);
