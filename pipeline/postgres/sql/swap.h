/* The table swap: `FROM videos` becomes `FROM videos_ca AS videos`, and the rest of the text stays as it is.
 */
#pragma once

#include "postgres/sql/query.h"

/* What to read where a query mentions a table. All NULL leaves the mention alone. */
typedef struct {
    const char *schema, *name; /* another table, unquoted */
    gboolean on_path;          /* the search path finds it without its schema */
    const char *filter;        /* a condition on the table's own columns: only such rows are read */
    const char *columns;       /* a select list through which to read the other table */
} SqlSwap;

/* `swaps` has an entry for each of query->tables. The query must have no problems. */
char *sql_swap(const SqlQuery *query, const SqlSwap *swaps);
