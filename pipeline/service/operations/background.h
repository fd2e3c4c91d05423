/* Work that the pages' buttons start and do not wait for: requests and optimizations, which run in threads.
 * Both act only through requests in the spool, so nothing is lost if the server stops first. */
#pragma once

#include "service/client/client.h"

/* Waits for the reply in another thread, which gets the request answered even when no watcher is running.
 * Takes ownership of `ticket`. */
void background_await(const Spool *spool, Ticket *ticket);

/* Starts the agent's loop on `brief`, unless one is at work on that analysis. */
void background_optimize(const Spool *spool, json_t *brief);

/* A copy of the analysis's last optimization since the server started, or NULL: {running, attempts} and, once
 * it is over, {status, message}. See optimize/optimize.h. */
json_t *background_optimization(const char *id);

/* A counter that goes up whenever an optimization starts, finishes a try, or ends. */
guint background_progress(void);
