#include "service/operations/sections.h"

#include <string.h>

static char *cell_text(const json_t *value)
{
    if (!value || json_is_null(value))
        return g_strdup("");
    return json_is_string(value) ? g_strdup(json_string_value(value)) : json_line(value);
}

static void append_cell(json_t *row, const json_t *value)
{
    g_autofree char *text = cell_text(value);
    json_array_append_new(row, json_from_text(text));
}

/* An object with every key that any of `objects` has, in the order met. */
static json_t *all_keys(const json_t *objects)
{
    json_t *keys = json_object(), *object;
    size_t i;
    json_array_foreach (objects, i, object)
        json_object_update_missing(keys, object);
    return keys;
}

static json_t *table_of(const json_t *items, const json_t *columns)
{
    json_auto_t *keys = all_keys(items);
    json_t *headings = json_array(), *rows = json_array(), *item, *value;
    const char *key;
    size_t i, j;
    json_object_foreach (keys, key, value)
        json_array_append_new(headings, json_string(key));
    json_array_foreach (json_object_size(keys) ? NULL : columns, i, item)
        append_cell(headings, json_object_get(item, "name"));
    json_array_foreach (items, i, item) {
        json_t *row = json_array();
        json_object_foreach (keys, key, value)
            append_cell(row, json_object_get(item, key));
        json_array_foreach (item, j, value)
            append_cell(row, value);
        json_array_append_new(rows, row);
    }
    return json_pack("{so so}", "headings", headings, "rows", rows);
}

static json_t *section_of(const json_t *value, const json_t *columns)
{
    const json_t *first = json_array_get(value, 0);
    if (json_is_object(first) || json_is_array(first))
        return table_of(value, columns);
    g_autoptr(GString) text = g_string_new(json_is_array(value) && !first ? "none" : "");
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        g_autofree char *line = cell_text(first ? json_array_get(value, i) : value);
        g_string_append_printf(text, "%s%s", line, first ? "\n" : "");
    }
    return json_pack("{so}", strchr(text->str, '\n') ? "block" : "line", json_from_text(text->str));
}

json_t *sections_of(const json_t *result)
{
    json_t *sections = json_array(), *value;
    const char *name;
    json_object_foreach ((json_t *)result, name, value) {
        json_t *section = section_of(value, json_object_get(result, "columns"));
        json_put_text(section, "name", name);
        json_array_append_new(sections, section);
    }
    return sections;
}

static void append_field(GString *csv, const char *text, gboolean is_text, gboolean is_last)
{
    g_autoptr(GString) field = g_string_new(is_text && strspn(text, "=+-@\t\r") > 0 ? "'" : "");
    g_string_append(field, text);
    /* Semicolons and tabs too, since some spreadsheets split on them. */
    const char *quote = strpbrk(text, "\",;\t\r\n") ? "\"" : "";
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s%s", quote, field->str, quote, is_last ? "\r\n" : ",");
}

GString *sections_csv(const json_t *objects)
{
    GString *csv = g_string_new(NULL);
    json_auto_t *keys = all_keys(objects);
    const char *key;
    json_t *object, *unused;
    size_t i, written = 0, width = json_object_size(keys);
    json_object_foreach (keys, key, unused)
        append_field(csv, key, TRUE, ++written == width);
    json_array_foreach (objects, i, object) {
        written = 0;
        json_object_foreach (keys, key, unused) {
            const json_t *value = json_object_get(object, key);
            g_autofree char *text = cell_text(value);
            append_field(csv, text, json_is_string(value), ++written == width);
        }
    }
    return csv;
}
