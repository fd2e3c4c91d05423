/* Further sessions that run costly queries beside the stage's own, on its exported snapshot.
 *
 * The stage takes queries from the front of the list, and helpers from the back. It never waits for a helper
 * that has not begun a query, so a server or pooler with no connection to spare costs only the speed. */
#pragma once

#include "stages/fetch/query.h"

typedef struct Helpers Helpers;

/* Starts as many as are worth it, up to `most`, which may be none. `db` has begun, and has no mark yet.
 * NULL leaves the cause in it. */
Helpers *helpers_start(Db *db, const json_t *relations, const GPtrArray *queries, guint most);

/* TRUE when the query is the caller's to run. Otherwise it has run by the time this returns. */
gboolean helpers_take(Helpers *all, Query *query);

/* Ends what they are running. Their sessions, with the cause of any failure, last until helpers_free(). */
void helpers_stop(Helpers *all);

void helpers_free(Helpers *all);
