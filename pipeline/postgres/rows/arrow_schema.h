/* Parquet has no type for a duration. Arrow's readers take one from a copy of the schema, in Arrow's own
 * format, that the file carries among its metadata. */
#pragma once

#include "postgres/rows/column.h"

#define ARROW_SCHEMA_KEY "ARROW:schema"

/* The value for that key, or NULL when Parquet's own types say all there is to say. */
char *arrow_schema_encode(const Columns *columns);
