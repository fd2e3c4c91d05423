/* The expressions that a query groups by. They are read from its tokens and not from the parse tree, so an
 * unusual one may be misread. A caller that puts one into SQL must expect that the server may refuse it. */
#pragma once

#include "postgres/sql/query.h"

typedef struct {
    guint first, end; /* tokens; `end` is the one after its last */
} SqlSpan;

/* An array of SqlSpan. A key that is a position or an output's name gives that output's expression. */
GArray *sql_group_keys(const SqlQuery *query);
