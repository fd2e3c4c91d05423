#include "report/document/typed_array.h"

#include <math.h>
#include <string.h>

enum {
    MAX_DIMENSIONS = 3,
    REMEMBERED = 1021
};

json_t *number_value(double number)
{
    return isfinite(number) ? json_real(number)
           : isnan(number)  ? json_null()
                            : json_pack("{sf}", "Infinity", copysign(1, number));
}

guint number_hash(double number)
{
    guint64 bits;
    memcpy(&bits, &(double){number == 0 ? 0 : number}, sizeof bits);
    return (guint)(bits ^ bits >> 32);
}

static double decode(const char *type, size_t size, const guchar *bytes)
{
    union {
        guint64 bits;
        double number;
    } wide = {0};
    for (size_t i = 0; i < size; i++)
        wide.bits |= (guint64)bytes[i] << (8 * i);
    union {
        guint32 bits;
        float number;
    } narrow = {(guint32)wide.bits};
    if (*type == 'f')
        return size == 8 ? wide.number : narrow.number;
    gboolean negative = *type == 'i' && bytes[size - 1] >= 0x80;
    return (double)wide.bits - (negative ? ldexp(1, 8 * (int)size) : 0);
}

static json_t *split_into_rows(json_t *items, size_t width)
{
    json_t *rows = json_array(), *row = NULL, *item;
    size_t i;
    json_array_foreach (items, i, item) {
        if (i % width == 0)
            json_array_append_new(rows, row = json_array());
        json_array_append(row, item);
    }
    return rows;
}

/* `shape` is like "2, 3". */
static json_t *reshape(json_t *numbers, const char *shape)
{
    g_auto(GStrv) sizes = g_strsplit(shape, ",", MAX_DIMENSIONS);
    g_autoptr(json_t) items = json_incref(numbers);
    for (guint i = g_strv_length(sizes); i-- > 0;) {
        guint64 width;
        if (!g_ascii_string_to_unsigned(g_strstrip(sizes[i]), 10, 1, G_MAXINT, &width, NULL) ||
            json_array_size(items) % width)
            return NULL;
        json_t *rows = split_into_rows(items, width);
        json_decref(items);
        items = rows;
    }
    return *sizes && json_array_size(items) == 1 ? json_incref(json_array_get(items, 0)) : NULL;
}

json_t *typed_array_expand(const json_t *object, gint64 *budget)
{
    static const char *const TYPES[] = {"i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", NULL};
    const char *type = json_text(object, "dtype"), *text = json_text(object, "bdata"),
               *shape = json_text(object, "shape");
    if (!type || !text || json_object_size(object) != (shape ? 3 : 2) || !g_strv_contains(TYPES, type))
        return NULL;
    size_t length, size = (size_t)(type[1] - '0');
    g_autofree guchar *bytes = g_base64_decode(text, &length);
    /* GLib passes over characters that are not base64, and a browser does not. */
    g_autofree char *again = g_base64_encode(bytes, length);
    if (!g_str_equal(text, again) || length % size || (*budget -= (gint64)(length / size)) < 0)
        return NULL;
    g_autoptr(json_t) numbers = json_array();
    /* Raw rows repeat the same few numbers, so recent JSON values are cached and shared to save memory. */
    json_t *recent[REMEMBERED] = {0};
    for (size_t i = 0; i < length; i += size) {
        double number = decode(type, size, bytes + i);
        json_t **known = &recent[number_hash(number) % REMEMBERED];
        if (json_is_real(*known) && json_real_value(*known) == number)
            json_array_append(numbers, *known);
        else
            json_array_append_new(numbers, *known = number_value(number));
    }
    return shape ? reshape(numbers, shape) : g_steal_pointer(&numbers);
}
