/* The expressions that a query groups by. They are read from its tokens, so an odd one may be misread: what
 * uses them must be ready for the server to refuse one. */
#pragma once

#include "postgres/sql/query.h"

typedef struct {
    guint first, end; /* tokens; `end` is the one after its last */
} SqlSpan;

/* An array of SqlSpan. A key that is a position or an output's name gives that output's expression. */
GArray *sql_group_keys(const SqlQuery *query);
