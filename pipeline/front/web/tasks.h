/* What the buttons start and a page does not wait for: runs and optimizations, each in a thread. Either is
 * only requests in the spool, so nothing is lost if the server stops first. */
#pragma once

#include "service/client/client.h"

/* Sees to it that the request is answered even when no watcher runs. Takes over `ticket`. */
void tasks_await(const Spool *spool, Ticket *ticket);

/* Starts the agent's loop on `brief`, unless one is at work on that analysis. */
void tasks_optimize(const Spool *spool, json_t *brief);

/* A copy of the analysis's last optimization since the server started, or NULL: {running, attempts} and, once
 * it is over, {status, message}. See optimize/optimize.h. */
json_t *tasks_optimization(const char *id);

/* Goes up whenever an optimization moves on. */
guint tasks_progress(void);
