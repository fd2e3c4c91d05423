/* Sets `db->problem` from a failure, and so decides whose fault it is. For pipeline/postgres/db only. Each
 * function returns FALSE, so that a caller can return its result. */
#pragma once

#include "postgres/db/db.h"

gboolean problem_set(Db *db, Outcome outcome, Code code, const char *format, ...) G_GNUC_PRINTF(4, 5);
gboolean problem_from_connection(Db *db);

/* For a login that was refused under PQERRORS_VERBOSE. `message` is the refusal in its usual, shorter form.
 */
gboolean problem_from_login(Db *db, const char *message);
gboolean problem_from_result(Db *db, const PGresult *result);

void problem_clear(DbProblem *problem);
