/* Parquet has no type for a duration. Arrow's readers take one from a copy of the schema, in Arrow's own
 * format, that the file carries among its metadata. */
#pragma once

#include "postgres/rows/column.h"

#define ARROW_SCHEMA_KEY "ARROW:schema"

/* The metadata's value for ARROW_SCHEMA_KEY. NULL when Parquet's own types describe the columns fully, as
 * they do without an interval or a time zone other than UTC. */
char *arrow_schema_encode(const Columns *columns);
