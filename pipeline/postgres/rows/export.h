/* Streams one query's rows into a Parquet file and, if the caller wants them too, into a RowSink. */
#pragma once

#include "postgres/db/db.h"
#include "postgres/rows/column.h"

typedef enum {
    EXPORT_DONE,
    EXPORT_FAILED, /* the Db has the cause */
    /* After these three the query is still under way, until db_abandon() or db_free(). */
    EXPORT_TOO_MANY_ROWS,
    EXPORT_TOO_MANY_BYTES,
    EXPORT_MALFORMED,
    EXPORT_NO_COLUMNS,
    EXPORT_REPEATED_NAME,
} ExportStatus;

/* `begin` and `end` are called more than once if the query has to be run again, as it does for an array of
 * several dimensions. */
typedef struct {
    void (*begin)(gpointer data, const Columns *columns);
    void (*add)(gpointer data, const Value *row);
    void (*end)(gpointer data, gboolean complete);
    gpointer data;
} RowSink;

typedef struct {
    const char *sql;
    const char *path;     /* may be NULL. The file exists only after EXPORT_DONE */
    const char *timezone; /* the session's, in which a reader is to show a timestamptz; NULL is UTC */
    gint64 max_rows, max_bytes;
    const RowSink *sink; /* may be NULL */
    /* Either may be NULL. `inexact` gets a sentence for each column whose values Parquet cannot hold exactly.
     * `repeated_name` gets the column name that caused EXPORT_REPEATED_NAME. */
    GPtrArray *inexact;
    char **repeated_name;

    gint64 rows, bytes; /* how much arrived, even after a failure; bytes as the server sent them */
    /* Whether any row has a value, whether any has one in a column of numbers, and whether there is such a
     * column. NULL and NaN do not count as values, and all three are FALSE without rows. */
    gboolean has_value, has_number, has_number_column;
} Export;

ExportStatus export_rows(Db *db, Export *export);
