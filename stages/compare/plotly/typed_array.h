/* Plotly's {dtype, bdata, shape}: little-endian numbers in base64. */
#pragma once

#include "core/base/json.h"

/* The same as an array, nested if it has a shape. NULL if it is damaged or holds more than `budget` values,
 * which are taken from it. */
json_t *typed_array_decode(const json_t *typed, gint64 *budget);
