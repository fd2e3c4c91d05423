/* Working out whose fault a failure is. For pipeline/db only. Each function returns FALSE. */
#pragma once

#include "db/db.h"

#define DB_UNAVAILABLE "database_unavailable"
#define DB_MISCONFIGURED "database_settings"

gboolean problem_set(Db *db, Outcome outcome, const char *code, const char *format, ...) G_GNUC_PRINTF(4, 5);
gboolean problem_from_connection(Db *db);
gboolean problem_from_result(Db *db, const PGresult *result);

void problem_clear(DbProblem *problem);
