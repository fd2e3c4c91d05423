/* The columns of an input and their values, as the COPY decoder hands them to the Parquet writer and
 * others. */
#pragma once

#include <glib.h>

typedef enum {
    TYPE_BOOLEAN,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_NUMERIC,   /* held and written as a double */
    TYPE_DATE,      /* days since 1970 */
    TYPE_TIMESTAMP, /* microseconds since 1970 */
    TYPE_TIMESTAMPTZ,
    TYPE_INTERVAL, /* microseconds */
    TYPE_BINARY,
    TYPE_TEXT,
    TYPE_JSONB, /* text, which the server sends after a version byte */
    TYPE_COUNT
} ColumnType;

typedef struct {
    char *name;
    ColumnType type; /* for a list, that of its elements */
    gboolean is_list;
    gboolean computed; /* an expression rather than a table's own column */
} Column;

typedef struct {
    Column *items;
    int count;
    const char *timezone; /* in which a reader is to show a timestamptz; NULL is UTC */
} Columns;

/* A row is an array of these, one for each column. It owns nothing. */
typedef struct Value {
    gboolean is_null;
    guint32 size; /* of `bytes` or `elements` */
    union {
        gint64 whole;
        double real;
        const char *bytes;
        const struct Value *elements;
    };
} Value;

#define MICROSECONDS_PER_DAY G_TIME_SPAN_DAY

static inline gboolean type_is_integer(ColumnType type)
{
    return type == TYPE_INT16 || type == TYPE_INT32 || type == TYPE_INT64;
}

static inline gboolean type_is_real(ColumnType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE || type == TYPE_NUMERIC;
}

static inline gboolean column_is_number(const Column *column)
{
    return !column->is_list && (type_is_integer(column->type) || type_is_real(column->type));
}

/* A value of a number or boolean column. */
static inline double value_number(const Column *column, const Value *value)
{
    return type_is_real(column->type) ? value->real : (double)value->whole;
}
