#include "stages/compare/match/cells.h"

#include "stages/compare/match/highlight.h"

static const char *look_at(const GArray *rows, guint row, guint column)
{
    const char *look = mark_at(rows, row)->values[column].look;
    return look ? look : CELL_PLAIN;
}

/* The look of most of a column's cells, if there is such a one. */
static const char *usual_look(const GArray *rows, guint column)
{
    const char *usual = CELL_PLAIN;
    for (guint row = 0, lead = 0; row < rows->len; row++) {
        usual = lead ? usual : look_at(rows, row, column);
        lead = g_str_equal(usual, look_at(rows, row, column)) ? lead + 1 : lead - 1;
    }
    return usual;
}

/* Whether some row has one value that stands out from its column and another that does not. */
static gboolean marks_single_cells(const GArray *rows)
{
    const Mark *top = mark_at(rows, 0);
    g_autofree guint *unusual = g_new0(guint, rows->len);
    guint columns = 0;
    for (guint column = 0; column < top->count; column++) {
        if (top->values[column].is_label)
            continue;
        const char *usual = usual_look(rows, column);
        for (guint row = 0; row < rows->len; row++)
            unusual[row] += !g_str_equal(usual, look_at(rows, row, column));
        columns++;
    }
    for (guint row = 0; row < rows->len; row++)
        if (unusual[row] > 0 && unusual[row] < columns)
            return TRUE;
    return FALSE;
}

static void style_as_column(GArray *rows, guint column)
{
    for (guint row = 0; row < rows->len; row++)
        mark_at(rows, row)->style = look_at(rows, row, column);
}

void cells_compare(Comparison *comparison, GArray *current, GArray *candidate, const GArray *pairs)
{
    if (!pairs->len || !marks_single_cells(current) || !marks_single_cells(candidate))
        return;
    const Mark *top = mark_at(current, 0);
    for (guint column = 0; column < top->count; column++) {
        if (top->values[column].is_label)
            continue;
        style_as_column(current, column);
        style_as_column(candidate, column);
        comparison->place.series = top->values[column].name;
        highlights_compare(comparison, pairs, LOOKS_OF_MARKS);
    }
    comparison->place.series = "";
}
