/* Plotly's {dtype, bdata, shape}: numbers as little-endian bytes in base64, row by row. */
#pragma once

#include "core/base/json.h"

/* The same numbers as nested lists, whose count is taken from `budget`. NULL for any other object, and for
 * one whose bytes do not fit its type and shape exactly. */
json_t *typed_array_expand(const json_t *object, gint64 *budget);

/* JSON has only finite numbers. NaN becomes null, and an infinity {"Infinity": 1} or {"Infinity": -1}. */
json_t *number_value(double number);

/* A hash of a double. g_double_hash() is not used because some versions of GLib drop the fraction. */
guint number_hash(double number);

static inline gboolean is_infinity(const json_t *value)
{
    return json_object_get(value, "Infinity") != NULL;
}
