#include "core/guards/assumption.h"

#include "core/base/fields.h"
#include "core/base/text.h"

enum {
    VALUE_WIDTH = 60
};

static const Field FIELDS[] = {
    {FIELD_OF(Assumption, message, TEXT)},
    {FIELD_OF(Assumption, guard, TEXT)},
    {FIELD_OF(Assumption, table, TEXT)},
    {FIELD_OF(Assumption, condition, TEXT)},
    {FIELD_OF(Assumption, hint, TEXT)},
    {FIELD_OF(Assumption, change, TEXT)},
    {FIELD_OF(Assumption, among, TEXT)},
    {FIELD_OF(Assumption, rows, JSON)},
    {FIELD_OF(Assumption, output, TEXT)},
    {FIELD_OF(Assumption, result, TEXT)},
    {FIELD_OF(Assumption, differences, JSON)},
    {FIELD_OF(Assumption, trials, JSON)},
    {0},
};

Assumption assumption_read(const json_t *json)
{
    Assumption assumption;
    fields_read(FIELDS, json, &assumption);
    return assumption;
}

json_t *assumption_write(const Assumption *assumption)
{
    json_t *json = json_object();
    fields_write(FIELDS, assumption, json);
    return json;
}

char *rows_describe(const json_t *rows)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *column, *before = "\n  ";
        json_t *value;
        json_object_foreach (json_array_get(rows, i), column, value) {
            g_autofree char *shown =
                text_one_line(json_is_null(value) ? "NULL" : json_string_value(value), VALUE_WIDTH);
            gboolean needs_quotes = !*shown || strpbrk(shown, " ,");
            g_string_append_printf(text, needs_quotes ? "%s%s = '%s'" : "%s%s = %s", before, column, shown);
            before = ", ";
        }
    }
    return g_string_free(text, FALSE);
}
