/* The loop around an agent: the brief goes to its command, its candidate to the spool, and the reasons back.
 * It decides nothing: only the stages can save a version. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

/* `attempt` is {number, text} and, when the agent gave one, {candidate, reply}. `text` is the verdict. */
typedef void (*OptimizeTried)(json_t *attempt, gpointer data);

/* Asks `command` for up to [agent] tries candidates. It stops early when one is saved, when a job fails
 * through no fault of the candidate, and when the analysis gets a new version from elsewhere. Returns
 * {status, message, attempts}, where `status` is "saved", "rejected" or "error". Safe in any thread. */
json_t *optimize_loop(const Spool *spool, const json_t *brief, const char *command, OptimizeTried tried,
                      gpointer data, GError **error);
