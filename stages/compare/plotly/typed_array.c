#include "stages/compare/plotly/typed_array.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *code, *name;
    size_t size;
} Type;

static const Type TYPES[] = {{"i1", "int8", 1},   {"u1", "uint8", 1},   {"u1c", "uint8c", 1},
                             {"i2", "int16", 2},  {"u2", "uint16", 2},  {"i4", "int32", 4},
                             {"u4", "uint32", 4}, {"f4", "float32", 4}, {"f8", "float64", 8}};

static double decode(const Type *type, const guchar *bytes)
{
    union {
        guint64 bits;
        double number;
    } wide = {0};
    for (size_t i = 0; i < type->size; i++)
        wide.bits |= (guint64)bytes[i] << (8 * i);
    if (type->size == 8)
        return wide.number;
    union {
        guint32 bits;
        float number;
    } narrow = {(guint32)wide.bits};
    if (type->code[0] == 'f')
        return narrow.number;
    gboolean negative = type->code[0] == 'i' && bytes[type->size - 1] >= 0x80;
    return (double)wide.bits - (negative ? ldexp(1, 8 * (int)type->size) : 0);
}

/* The length of a row: the shape "2, 3" or [2, 3] gives 3. 0 for one dimension. */
static size_t row_length(const json_t *shape)
{
    const char *comma = json_is_string(shape) ? strchr(json_string_value(shape), ',') : NULL;
    double length = comma ? g_ascii_strtod(comma + 1, NULL) : json_number_value(json_array_get(shape, 1));
    return length >= 1 && length < G_MAXINT ? (size_t)length : 0;
}

json_t *typed_array_decode(const json_t *typed, gint64 *budget)
{
    const char *dtype = json_text_or(typed, "dtype", "");
    const Type *type = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_str_equal(dtype, TYPES[i].code) || g_str_equal(dtype, TYPES[i].name))
            type = &TYPES[i];
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(json_text_or(typed, "bdata", ""), &size);
    if (!type || size % type->size || (*budget -= (gint64)(size / type->size)) < 0)
        return NULL;
    size_t width = row_length(json_object_get(typed, "shape"));
    json_t *array = json_array(), *row = array;
    for (size_t i = 0; i < size / type->size; i++) {
        if (width && i % width == 0)
            json_array_append_new(array, row = json_array());
        double number = decode(type, bytes + i * type->size);
        json_array_append_new(row, isfinite(number) ? json_real(number) : json_null());
    }
    return array;
}
