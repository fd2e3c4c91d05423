/* Plotly's {dtype, bdata, shape}: numbers as little-endian bytes in base64, row by row. */
#pragma once

#include "core/base/json.h"

/* The same numbers as nested lists, whose count is taken from `budget`. NULL for any other object, and for
 * one whose bytes do not fit its type and shape exactly. */
json_t *typed_array_expand(const json_t *object, gint64 *budget);
