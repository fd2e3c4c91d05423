/* The watcher's side of core/job/passes.h: when a job goes back to the fit stage. */
#pragma once

#include "service/watcher/stage.h"

/* Lets the job's first plan be a screening one. */
gboolean passes_begin(const Work *work, GError **error);

/* Whether this ending of a stage asks for another pass. */
gboolean passes_go_back(const Work *work, const char *stage, const StageEnding *ending);

/* Clears the last pass's notes, which speak of another plan. */
gboolean passes_start_next(const Work *work, const StageEnding *ending, GError **error);

/* Leaves one entry for the stage that ran last, with the seconds of all its passes. */
void passes_merge_timings(json_t *timings);
