/* The expressions that a query groups, sorts and joins by. They are read from its tokens and not from the
 * parse tree, so an unusual one may be misread. A caller that puts one into SQL must expect that the server
 * may refuse it. */
#pragma once

#include "postgres/sql/query.h"

typedef struct {
    guint first, end; /* tokens; `end` is the one after its last */
} SqlSpan;

/* An array of SqlSpan. A key that is a position or an output's name gives that output's expression. */
GArray *sql_group_keys(const SqlQuery *query);

/* The same for one key of an ORDER BY, without its direction. */
SqlSpan sql_key_expression(const SqlQuery *query, SqlSpan key);

/* The token after the mention of a column that starts at `column`, with all its qualifiers. */
guint sql_after_column(const SqlQuery *query, guint column);

/* Where `other` starts, if that mention is followed by `= other` or `[NOT] IN (SELECT other`. Else NO_TOKEN.
 */
guint sql_equated_with(const SqlQuery *query, guint column);
