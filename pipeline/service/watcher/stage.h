/* Running one stage on a job. The watcher knows the stages' order and exit codes, and nothing of their work.
 */
#pragma once

#include "core/base/code.h"
#include "core/base/outcome.h"
#include "core/spool/work.h"

typedef struct {
    Outcome outcome;  /* OK, REJECT, RETRY or FAULT */
    gboolean crashed; /* a FAULT that the stage did not explain */
    json_t *reasons;  /* at least one unless OK */
} StageEnding;

/* An ending with one reason. */
StageEnding stage_ending_new(Outcome outcome, Code code, const char *message);

void stage_ending_clear(StageEnding *ending);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StageEnding, stage_ending_clear)

/* Runs the stage, and appends {name, started_at, seconds, exit} to `timings`. `sandbox_fd` is -1 when there
 * is no sandbox server. The stage is killed if it outlasts limits.stage_seconds. Any stage but commit is also
 * killed if the job is cancelled. */
StageEnding stage_run(const Work *work, const Settings *settings, const char *stage, int sandbox_fd,
                      json_t *timings);

/* A stage whose process has been started. */
typedef struct StartedStage StartedStage;

/* As stage_run(), but `stage` points into JOB_STAGES, and the next stage may be started before this one ends
 * (see job/fetching.h). It is then left in `ahead`, for the next call to take over. `ahead` must be NULL at
 * first, and is NULL again if this stage does not pass. */
StageEnding stage_run_in_chain(const Work *work, const Settings *settings, const char *const *stage,
                               int sandbox_fd, json_t *timings, StartedStage **ahead);

/* Kills the stage, and removes its log and notes. */
void stage_abandon(StartedStage *started);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StartedStage, stage_abandon)
