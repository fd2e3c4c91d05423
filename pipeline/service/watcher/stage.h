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

/* Appends {name, started_at, seconds, exit} to `timings`. `sandbox_fd` is -1 when there is no server. Past
 * limits.stage_seconds the stage is killed, and so is one that only checks when its job is cancelled. */
StageEnding stage_run(const Work *work, const Settings *settings, const char *stage, int sandbox_fd,
                      json_t *timings);

/* A stage that was started while the one before it was still at work (see job/fetching.h). */
typedef struct Started Started;

/* As stage_run(), for an element of JOB_STAGES. `ahead` starts as NULL, and carries the next stage from one
 * call to the next. It is left set only when this stage passes. */
StageEnding stage_run_in_chain(const Work *work, const Settings *settings, const char *const *stage,
                               int sandbox_fd, json_t *timings, Started **ahead);

/* Kills the stage, and removes its log and notes. */
void stage_abandon(Started *started);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Started, stage_abandon)
