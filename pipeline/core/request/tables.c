#include "core/request/tables.h"

char *tables_describe(const json_t *tables)
{
    GString *text = g_string_new(NULL);
    const char *table;
    json_t *replacement;
    json_object_foreach ((json_t *)tables, table, replacement)
        g_string_append_printf(text, "%s%s in place of %s", text->len ? ", " : "",
                               json_string_value(replacement), table);
    if (!text->len)
        g_string_append(text, "its own tables");
    return g_string_free(text, FALSE);
}

json_t *tables_merge(const json_t *base, const json_t *changes)
{
    json_t *merged = json_object();
    json_object_update(merged, (json_t *)base);
    json_object_update(merged, (json_t *)changes);
    const char *table;
    json_t *replacement;
    void *next;
    json_object_foreach_safe (merged, next, table, replacement)
        if (g_strcmp0(table, json_string_value(replacement)) == 0)
            json_object_del(merged, table);
    return merged;
}
