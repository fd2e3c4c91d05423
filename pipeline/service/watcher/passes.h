/* Decides when a job goes back to the fit stage for another pass. core/job/passes.h explains the passes. */
#pragma once

#include "service/watcher/stage.h"

/* Unless the job is a run, tells fit that its first plan may leave out the large tables. */
gboolean passes_begin(const Work *work, GError **error);

/* Whether this ending of a stage asks for another pass. */
gboolean passes_go_back(const Work *work, const char *stage, const StageEnding *ending);

/* Prepares the next pass. Removes the notes of the stages after lint, since they concern the previous
 * plan. */
gboolean passes_start_next(const Work *work, const StageEnding *ending, GError **error);

/* If the stage that ran last also ran in an earlier pass, merges its two entries in `timings`, adding up the
 * seconds. */
void passes_merge_timings(json_t *timings);
