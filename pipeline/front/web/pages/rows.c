/* Prepares rows for rows.html: those of an assumption, and those that a guard or a check has selected. */
#include "core/guards/assumption.h"
#include "front/web/pages/pages.h"

static json_t *table_of(const json_t *objects)
{
    json_t *columns = json_array(), *rows = json_array(), *row, *value;
    size_t i;
    const char *column;
    json_array_foreach (objects, i, row) {
        json_t *cells = json_array();
        json_object_foreach (row, column, value) {
            if (i == 0)
                json_array_append_new(columns, json_string(column));
            json_array_append_new(cells, json_is_null(value) ? json_string("NULL") : json_incref(value));
        }
        json_array_append_new(rows, cells);
    }
    return json_pack("{so so}", "columns", columns, "rows", rows);
}

void page_add_selected(json_t *note, const json_t *source)
{
    const json_t *rows = json_object_get(source, "rows");
    if (!json_array_size(rows))
        return;
    json_t *table = table_of(rows);
    gboolean has_more = g_str_has_suffix(json_text_or(source, "message", ""), "\n  and more");
    json_object_set_new(table, "has_more", json_boolean(has_more));
    json_object_set_new(note, "selected", table);
}

void page_prepare_assumptions(json_t *owner)
{
    size_t i;
    json_t *assumption, *rows;
    const char *name;
    json_array_foreach (json_object_get(owner, "assumptions"), i, assumption) {
        json_t *tables = json_array();
        json_object_foreach (assumption_read(assumption).rows, name, rows) {
            json_t *table = table_of(rows);
            json_put_text(table, "caption", name);
            json_array_append_new(tables, table);
        }
        json_object_set_new(assumption, "row_tables", tables);
    }
}
