/* The places where a query keeps only so many rows: LIMIT, FETCH FIRST, and a cap on a row_number(). */
#pragma once

#include "postgres/sql/query.h"

typedef struct {
    guint first, last; /* its tokens; for a cap, the number alone */
    gboolean is_cap;
    gint64 rows; /* how many rows it keeps; -1 when that is not a plain number */
} SqlCut;

/* An array of SqlCut. A table swap changes neither their number nor their order. */
GArray *sql_cuts(const SqlQuery *query);

/* The whole query with the cut lifted. */
char *sql_without_cut(const SqlQuery *query, const SqlCut *cut);
