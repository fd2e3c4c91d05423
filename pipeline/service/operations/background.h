/* What the pages' buttons start and do not wait for: requests and optimizations, each in a thread. Either is
 * only requests in the spool, so nothing is lost if the server stops first. */
#pragma once

#include "service/client/client.h"

/* Sees to it that the request is answered even when no watcher runs. Takes over `ticket`. */
void background_await(const Spool *spool, Ticket *ticket);

/* Starts the agent's loop on `brief`, unless one is at work on that analysis. */
void background_optimize(const Spool *spool, json_t *brief);

/* A copy of the analysis's last optimization since the server started, or NULL: {running, attempts} and, once
 * it is over, {status, message}. See optimize/optimize.h. */
json_t *background_optimization(const char *id);

/* Goes up whenever an optimization moves on. */
guint background_progress(void);
