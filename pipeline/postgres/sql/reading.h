/* The steps of sql_parse(). For pipeline/postgres/sql only. */
#pragma once

#include "core/base/json.h"
#include "postgres/sql/query.h"

/* `text` less the comments between the parts of a continued string. Every token keeps its line and column. */
char *sql_without_comments_in_strings(const char *text);

/* Adds a problem at a token, which may be NO_TOKEN. */
SqlProblem *sql_add_problem(SqlQuery *query, guint token, Code code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds the scanner's or the parser's complaint. `character` counts from 1, and is 0 when unknown. */
void sql_add_syntax_error(SqlQuery *query, const char *message, int character);

/* Fills the query's lists from the body of a SelectStmt. */
void sql_walk(SqlQuery *query, const json_t *select);

/* These search the tokens for places that the parse tree does not give: where a table's mention starts and
 * ends (its `first` must be set already), a field's name, and FOR UPDATE or FOR SHARE. */
void sql_find_table_extent(const SqlQuery *query, SqlTable *table, gboolean only);
guint sql_find_field(const SqlQuery *query, const char *name);
guint sql_find_locking(const SqlQuery *query);

SqlScope *sql_add_scope(SqlQuery *query, const SqlScope *outer);

/* Adds a problem if `name` is a function that a query may not call. Pass NO_TOKEN for the form `(x).name`,
 * which has no place in the parse tree. */
void sql_check_function(SqlQuery *query, const char *name, guint token);

/* Does the same for each `x.name` that may be a call, once the query's lists are full. */
void sql_check_qualified_names(SqlQuery *query);
