/* Streams rows into a Parquet file (PLAIN pages, Snappy), holding one row group of a few megabytes at a time.
 * The file appears whole, on parquet_publish(), or not at all. An I/O error ends the stage, as in job.h. */
#pragma once

#include "postgres/rows/column.h"

typedef struct Parquet Parquet;

/* There must be a column, and `columns` must outlive the writer. */
Parquet *parquet_new(const char *path, const Columns *columns);
void parquet_add(Parquet *parquet, const Value *row);
void parquet_publish(Parquet *parquet);

/* Discards the file unless it was published. */
void parquet_free(Parquet *parquet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parquet, parquet_free)
