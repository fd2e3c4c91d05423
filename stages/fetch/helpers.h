/* Helpers are further database sessions, each in a thread, that run costly queries at the same time as the
 * stage's own session and on its snapshot.
 *
 * The stage takes queries from the front of the list, and helpers take them from the back. The stage waits
 * only for a query that a helper has already begun. So if the server has no connection to spare, the stage
 * runs every query itself. */
#pragma once

#include "stages/fetch/query.h"

typedef struct Helpers Helpers;

/* Starts a helper for each query that is worth one, up to `most`. `db` must have begun its transaction, and
 * must have no savepoint yet. On NULL, `db->problem` has the cause. */
Helpers *helpers_start(Db *db, const json_t *relations, const GPtrArray *queries, guint most);

/* Returns TRUE if no session has begun the query, and the caller is now to run it. Otherwise it waits until
 * the query has ended. */
gboolean helpers_take(Helpers *all, Query *query);

/* Stops the helpers' queries. Their sessions stay until helpers_free(), since those hold the cause of any
 * failure. */
void helpers_stop(Helpers *all);

void helpers_free(Helpers *all);
