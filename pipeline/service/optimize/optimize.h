/* `assay optimize` with an agent: gives the brief to the agent's command, sends its candidate to the spool,
 * and gives it the reasons for a rejection to try again. The loop judges nothing itself: only the stages can
 * save a version. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

/* Called after each try. `attempt` is {number, text}, where `text` is the verdict in words. If the agent gave
 * a candidate, it also has `candidate` and `reply`. */
typedef void (*OptimizeTried)(json_t *attempt, gpointer data);

/* Asks `command` for up to [agent] tries candidates. It stops early when one is saved, when a job fails
 * through no fault of the candidate, and when the analysis gets a new version from elsewhere. Returns
 * {status, message, attempts}, where `status` is "saved", "rejected" or "error". Safe in any thread. */
json_t *optimize_loop(const Spool *spool, const json_t *brief, const char *command, OptimizeTried tried,
                      gpointer data, GError **error);
