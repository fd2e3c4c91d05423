/* Streams one query's rows into a Parquet file, and past whoever else wants them. */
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

/* A query may have to be run again, and then `begin` and `end` are called for each time. */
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
    /* Each may be NULL. The first gets a sentence for each column that Parquet does not hold as it was sent,
     * and the second the name that EXPORT_REPEATED_NAME is about. */
    GPtrArray *inexact;
    char **repeated_name;

    gint64 rows, bytes; /* how far it came; the bytes as the server sent them */
    /* A value is neither NULL nor NaN. */
    gboolean has_value, has_number, has_number_column;
} Export;

ExportStatus export_rows(Db *db, Export *export);
