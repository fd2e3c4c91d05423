/* The columns that a query gives, and the COPY statement that sends them in forms that copy.h can read. */
#pragma once

#include "postgres/db/db.h"
#include "postgres/rows/column.h"

typedef struct {
    Columns columns;
    const char **casts; /* for each column, NULL or an SQL expression in which "@" stands for the column */
} Shape;

/* Asks the server, without running the query. NULL leaves the cause in the Db. */
Shape *shape_of(Db *db, const char *sql);

/* Has a column sent in PostgreSQL's text form. */
void shape_use_text(Shape *shape, int column);

/* A name that two columns share, or NULL. */
const char *shape_repeated_name(const Shape *shape);

/* Sends the COPY statement, as db_send() does. */
gboolean shape_send_copy(const Shape *shape, Db *db, const char *sql);

void shape_free(Shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shape, shape_free)
