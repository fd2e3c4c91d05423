/* Parquet's page headers and footer: what describes the data that parquet.c writes. */
#pragma once

#include "postgres/rows/column.h"

/* One column's part of one row group. Sizes include the pages' headers. */
typedef struct {
    gint64 rows, values, offset, plain_size, stored_size;
} ChunkMeta;

void parquet_meta_page(GString *out, gint32 values, gint32 plain_size, gint32 stored_size);

/* `chunks` is an array of ChunkMeta: every column of the first row group, then of the second, and so on. */
void parquet_meta_footer(GString *out, const Columns *columns, const GArray *chunks);
