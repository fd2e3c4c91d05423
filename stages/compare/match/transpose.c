#include "stages/compare/match/transpose.h"

#include "stages/compare/report/rows.h"

static gboolean has_labels(const Block *table)
{
    return mark_at(table_rows(table), 0)->values[0].is_label != FALSE;
}

static gboolean lies_across(const Block *table, const Block *other)
{
    const GArray *rows = table_rows(table);
    if (!has_labels(table) || mark_at(rows, 0)->values[1].is_label ||
        (!has_labels(other) && table->columns->len > 2))
        return FALSE;
    g_autoptr(GHashTable) headings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = has_labels(other); i < other->columns->len; i++)
        g_hash_table_add(headings, other->columns->pdata[i]);
    guint straight = 0, turned = 0;
    for (guint i = 1; i < table->columns->len; i++)
        straight += g_hash_table_contains(headings, table->columns->pdata[i]);
    for (guint i = 0; i < rows->len; i++)
        turned += g_hash_table_contains(headings, mark_at(rows, i)->label.text);
    return turned > straight;
}

/* A table of one row has no labels, so neither has the transpose that is set against it. */
static const Block *transpose(Report *scratch, const Block *table, const Block *other)
{
    const GArray *rows = table_rows(table);
    guint first = has_labels(other);
    Block *turned = report_add_block(scratch, BLOCK_TABLE, table->name, "");
    if (first)
        g_ptr_array_add(turned->columns, other->columns->pdata[0]);
    for (guint i = 0; i < rows->len; i++)
        g_ptr_array_add(turned->columns, (gpointer)mark_at(rows, i)->label.text);
    Series *series = series_new("");
    g_autofree Value *values = g_new(Value, turned->columns->len);
    g_autoptr(GString) style = g_string_new(NULL);
    scratch->values = 0;
    for (guint column = 1; column < table->columns->len; column++) {
        values[0] = value_of_text(other->columns->pdata[0], table->columns->pdata[column]);
        values[0].is_label = TRUE;
        g_string_truncate(style, 0);
        for (guint i = 0; i < rows->len; i++) {
            Value *value = &values[first + i];
            *value = mark_at(rows, i)->values[column];
            value->name = turned->columns->pdata[first + i];
            g_string_append(style, value->look ? value->look : CELL_PLAIN);
        }
        series_add(scratch, series,
                   &(Mark){.label = row_label(scratch->strings, values, turned->columns->len),
                           .style = g_string_chunk_insert_const(scratch->strings, style->str),
                           .values = values,
                           .count = turned->columns->len});
    }
    block_adopt(turned, series);
    return turned;
}

void transpose_if_needed(Comparison *comparison, const Block **current, const Block **candidate)
{
    if (lies_across(*candidate, *current))
        *candidate = transpose(comparison->scratch, *candidate, *current);
    else if (!has_labels(*candidate) && lies_across(*current, *candidate))
        *current = transpose(comparison->scratch, *current, *candidate);
}
