/* One value in PostgreSQL's binary form. */
#pragma once

#include <string.h>

#include "postgres/rows/column.h"

/* Flags for the ways in which a column's values had to be changed to fit into Parquet. */
typedef enum {
    MISFIT_RANGE = 1,      /* infinite or too large for pandas: the nearest that it can hold was written */
    MISFIT_MONTHS = 2,     /* an interval's months were given a fixed length */
    MISFIT_DIMENSIONS = 4, /* an array of several dimensions is no list: NULL was written */
} Misfits;

/* Returns FALSE if the bytes are not a value of that type. Text points into `data`. Adds to `misfits`. */
gboolean scalar_decode(ColumnType type, const char *data, guint32 size, Value *value, Misfits *misfits);

static inline gint16 big_endian_16(const char *data)
{
    gint16 number;
    memcpy(&number, data, sizeof number);
    return GINT16_FROM_BE(number);
}

static inline gint32 big_endian_32(const char *data)
{
    gint32 number;
    memcpy(&number, data, sizeof number);
    return GINT32_FROM_BE(number);
}

static inline gint64 big_endian_64(const char *data)
{
    gint64 number;
    memcpy(&number, data, sizeof number);
    return GINT64_FROM_BE(number);
}
