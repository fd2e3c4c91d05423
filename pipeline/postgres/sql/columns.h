/* Which table each mention of a column refers to, by SQL's rules of scope. */
#pragma once

#include "postgres/sql/query.h"

typedef struct {
    const SqlTable *table; /* NULL when no table in scope has the column */
    const char *name;
    const SqlColumn *mention; /* NULL when a NATURAL JOIN or a `*` uses it */
    gboolean by_star;         /* it merely reaches the result through a `*` */
} SqlUse;

/* The names of a table's columns, in order, or NULL when they are not known. */
typedef const GPtrArray *(*SqlColumnNames)(const SqlTable *table, gconstpointer data);

/* An array of SqlUse. A column gets an entry without a table only if it is certainly missing. One that might
 * come from a subquery, a function or an unknown table gets no entry. */
GArray *sql_column_uses(const SqlQuery *query, SqlColumnNames names, gconstpointer data);
