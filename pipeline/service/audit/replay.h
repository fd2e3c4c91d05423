/* Rerunning a finished job's scripts and comparison on its stored inputs, under the settings that it
 * recorded. Needs no database, and writes nothing in the spool. */
#pragma once

#include "core/spool/spool.h"

/* {job, holds, result, message, ...}. `result` is one of
 *
 *   holds, differs: with `recorded` and `replayed`, each {verdict, stage, codes, comparison, runtime}; the
 *       replay's `reasons`; `trials`: [{name, reports: identical|same_facts|different, changes}]; and
 *       `earlier_rules` if a release with another comparison ran it
 *   tampered: with `problems` (see problem.h)
 *   pruned, not_replayable
 *
 * `scratch` is an empty folder for the replay's files. An unknown job is an OUTCOME_REJECT error. */
json_t *replay_job(const Spool *spool, const char *job, const char *scratch, GError **error);
