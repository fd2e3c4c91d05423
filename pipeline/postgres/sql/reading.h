/* The steps of sql_parse(). For pipeline/postgres/sql only. */
#pragma once

#include "core/base/json.h"
#include "postgres/sql/query.h"

/* Adds a problem at a token, which may be NO_TOKEN. */
SqlProblem *sql_add_problem(SqlQuery *query, guint token, Code code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds the scanner's or the parser's complaint. `character` counts from 1, and is 0 when unknown. */
void sql_add_syntax_error(SqlQuery *query, const char *message, int character);

/* Fills the query's lists from the body of a SelectStmt. */
void sql_walk(SqlQuery *query, const json_t *select);

/* Places that the tree does not give. The first sets a table's other tokens from its first. */
void sql_find_table_extent(const SqlQuery *query, SqlTable *table, gboolean only);
guint sql_find_field(const SqlQuery *query, const char *name);
guint sql_find_locking(const SqlQuery *query);

/* Adds a scope to the query. */
SqlScope *sql_add_scope(SqlQuery *query, const SqlScope *outer);

/* Adds a problem if `name` is a function that a query may not call. NO_TOKEN stands for a field, `(x).name`.
 */
void sql_check_function(SqlQuery *query, const char *name, guint token);
