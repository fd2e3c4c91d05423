#include "stages/compare/match/cells.h"

#include <string.h>

#include "stages/compare/match/highlight.h"
#include "stages/compare/report/rows.h"

typedef enum {
    MARKED_NOWHERE,
    MARKED_IN_CELLS,
    MARKED_WHOLE /* by its own style, its label's, or that of every value */
} Marking;

typedef struct {
    GArray *rows;
    guint columns;
    const char **usual; /* the look of each column, then that of the rows themselves */
    Marking *markings;  /* of each row */
    gboolean marks_cells;
} Table;

static void table_clear(Table *table)
{
    g_free(table->usual);
    g_free(table->markings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static const char *look_of(const Value *cell)
{
    return cell->look ? cell->look : CELL_PLAIN;
}

/* The look that most of them have, if there is such a one. */
static const char *usual_among(const char **looks, guint count)
{
    const char *usual = "";
    for (guint i = 0, lead = 0; i < count; i++) {
        usual = lead ? usual : looks[i];
        lead = g_str_equal(usual, looks[i]) ? lead + 1 : lead - 1;
    }
    return usual;
}

static Marking find_marking(const Table *table, const Mark *row, const char *own_look)
{
    guint values = 0, unusual = 0;
    gboolean in_front = !g_str_equal(own_look, table->usual[table->columns]);
    for (guint column = 0; column < table->columns; column++) {
        gboolean stands_out = !g_str_equal(look_of(&row->values[column]), table->usual[column]);
        gboolean is_label = row->values[column].is_label;
        in_front |= is_label && stands_out;
        values += !is_label;
        unusual += !is_label && stands_out;
    }
    if (unusual > 0)
        return unusual < values ? MARKED_IN_CELLS : MARKED_WHOLE;
    return in_front ? MARKED_WHOLE : MARKED_NOWHERE;
}

static Table table_of(GStringChunk *strings, GArray *rows)
{
    guint columns = mark_at(rows, 0)->count;
    Table table = {rows, columns, g_new(const char *, columns + 1), g_new(Marking, rows->len), FALSE};
    g_autofree const char **looks = g_new(const char *, rows->len);
    for (guint column = 0; column <= columns; column++) {
        for (guint i = 0; i < rows->len; i++)
            looks[i] = column < columns ? look_of(&mark_at(rows, i)->values[column])
                                        : row_own_look(strings, mark_at(rows, i));
        table.usual[column] = usual_among(looks, rows->len);
    }
    for (guint i = 0; i < rows->len; i++) {
        table.markings[i] = find_marking(&table, mark_at(rows, i), looks[i]);
        table.marks_cells |= table.markings[i] == MARKED_IN_CELLS;
    }
    return table;
}

static gboolean is_marked_whole(const Table *table, const Mark *row)
{
    return table->markings[row - mark_at(table->rows, 0)] == MARKED_WHOLE;
}

static void style_as_column(GArray *rows, guint column)
{
    for (guint i = 0; i < rows->len; i++)
        mark_at(rows, i)->style = look_of(&mark_at(rows, i)->values[column]);
}

/* A mark may widen from a cell to its row, or narrow. Rows were compared before, so such a row is left out.
 */
static void compare_cells(Comparison *comparison, const Table *ours, const Table *theirs, const GArray *pairs)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(MarkPair));
    for (guint i = 0; i < pairs->len; i++) {
        MarkPair pair = g_array_index(pairs, MarkPair, i);
        if (is_marked_whole(ours, pair.current) == is_marked_whole(theirs, pair.candidate))
            g_array_append_val(kept, pair);
    }
    const Value *top = mark_at(ours->rows, 0)->values;
    for (guint column = 0; column < ours->columns; column++) {
        if (top[column].is_label)
            continue;
        style_as_column(ours->rows, column);
        style_as_column(theirs->rows, column);
        comparison->place.series = top[column].name;
        highlights_compare(comparison, kept, LOOKS_OF_MARKS);
    }
    comparison->place.series = "";
}

static gboolean look_alike(const GArray *marks)
{
    for (guint i = 1; i < marks->len; i++)
        if (!g_str_equal(mark_at(marks, i)->style, mark_at(marks, 0)->style))
            return FALSE;
    return TRUE;
}

/* Where the candidate marks no cells, its whole rows must stand out as each column's cells did. */
static void compare_with_rows(Comparison *comparison, const Table *ours, const GArray *pairs)
{
    const Value *top = mark_at(ours->rows, 0)->values;
    for (guint column = 0; column < ours->columns; column++) {
        if (top[column].is_label)
            continue;
        style_as_column(ours->rows, column);
        comparison->place.series = top[column].name;
        if (!look_alike(ours->rows))
            highlights_compare(comparison, pairs, LOOKS_OF_MARKS);
    }
    comparison->place.series = "";
}

/* A mark for each column of values. Only in a table of one row has it a value, in which it can tie. */
static GArray *list_columns(const Table *table)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Mark));
    Value *top = mark_at(table->rows, 0)->values;
    for (guint i = 0; i < table->columns; i++) {
        Mark column = {.label = {top[i].name, NAN},
                       .series = "",
                       .style = table->usual[i],
                       .values = &top[i],
                       .count = table->rows->len == 1};
        if (!top[i].is_label)
            g_array_append_val(columns, column);
    }
    return columns;
}

static gboolean has_colour(const GArray *columns)
{
    for (guint i = 0; i < columns->len; i++)
        if (strstr(mark_at(columns, i)->style, "color"))
            return TRUE;
    return FALSE;
}

/* A sum, which is the same for the same looks in any order. */
static guint hash_looks(const GArray *columns)
{
    guint sum = 0;
    for (guint i = 0; i < columns->len; i++)
        sum += g_str_hash(mark_at(columns, i)->style);
    return sum;
}

/* Authors style columns by what they hold, as with "money", and may restyle them. A look must move to count,
 * unless it colours a cell of the only row. */
static void compare_columns(Comparison *comparison, const Table *current, const Table *candidate)
{
    g_autoptr(GArray) ours = list_columns(current), theirs = list_columns(candidate);
    gboolean restyled = current->rows->len > 1 ? hash_looks(ours) != hash_looks(theirs)
                                               : look_alike(theirs) && !has_colour(ours);
    if (look_alike(ours) || restyled)
        return;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(MarkPair));
    for (guint i = 0; i < ours->len; i++) {
        MarkPair pair = {mark_at(ours, i), mark_at(theirs, i)};
        g_array_append_val(pairs, pair);
    }
    highlights_compare(comparison, pairs, LOOKS_OF_MARKS);
}

void cells_compare(Comparison *comparison, GArray *current, GArray *candidate, const GArray *pairs)
{
    if (!pairs->len)
        return;
    g_auto(Table) ours = table_of(comparison->scratch->strings, current);
    g_auto(Table) theirs = table_of(comparison->scratch->strings, candidate);
    if (ours.marks_cells && theirs.marks_cells)
        compare_cells(comparison, &ours, &theirs, pairs);
    else
        compare_columns(comparison, &ours, &theirs);
    if (ours.marks_cells && !theirs.marks_cells)
        compare_with_rows(comparison, &ours, pairs);
}

void cells_drop_stripes(GStringChunk *strings, GArray *rows)
{
    if (rows->len < FEWEST_STRIPES)
        return;
    const char *stripes[] = {row_own_look(strings, mark_at(rows, 0)),
                             row_own_look(strings, mark_at(rows, 1))};
    if (!*stripes[0] && !*stripes[1])
        return;
    gboolean cells_differ = FALSE;
    for (guint i = 0; i < rows->len; i++) {
        if (!g_str_equal(row_own_look(strings, mark_at(rows, i)), stripes[i % 2]))
            return;
        cells_differ |= !g_str_equal(mark_at(rows, i)->style + strlen(stripes[i % 2]),
                                     mark_at(rows, 0)->style + strlen(stripes[0]));
    }
    for (guint i = 0; cells_differ && i < rows->len; i++)
        mark_at(rows, i)->style += strlen(stripes[i % 2]);
}
