#include "stages/compare/match/transpose.h"

#include <string.h>

#include "stages/compare/report/rows.h"

static gboolean has_labels(const Block *table)
{
    return mark_at(table_rows(table), 0)->values[0].is_label != FALSE;
}

/* In a cell "25%" is a number, and labels its row as "25". */
static const char *heading_as_label(Report *scratch, const char *heading)
{
    Value value;
    return is_bare_number(heading, &value) ? label_of_number(scratch->strings, value.number).text : heading;
}

/* Each heading, under the label that it would give a row. */
static GHashTable *headings_of(Report *scratch, const Block *table)
{
    GHashTable *headings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = has_labels(table); i < table->columns->len; i++)
        g_hash_table_insert(headings, (gpointer)heading_as_label(scratch, table->columns->pdata[i]),
                            table->columns->pdata[i]);
    return headings;
}

static GHashTable *labels_of(const Block *table)
{
    GHashTable *labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; has_labels(table) && i < table_rows(table)->len; i++)
        g_hash_table_add(labels, (gpointer)mark_at(table_rows(table), i)->label.text);
    return labels;
}

static guint count_shared(GHashTable *a, GHashTable *b)
{
    GHashTableIter each;
    guint shared = 0;
    g_hash_table_iter_init(&each, a);
    for (gpointer text; g_hash_table_iter_next(&each, &text, NULL);)
        shared += g_hash_table_contains(b, text);
    return shared;
}

static gboolean mostly_shared(GHashTable *a, GHashTable *b)
{
    return 2 * count_shared(a, b) > MIN(g_hash_table_size(a), g_hash_table_size(b));
}

static char *corner_words(const Block *table)
{
    g_auto(GStrv) words = words_of(table_heading(table, 0));
    return g_strjoinv(" ", words);
}

/* The corner names both keys, so that "to from" becomes "from to". */
static gboolean corner_is_turned(const Block *table, const Block *other)
{
    g_autofree char *ours = corner_words(table), *theirs = corner_words(other);
    g_autofree char *twice = g_strconcat(ours, " ", ours, NULL);
    return !g_str_equal(ours, theirs) && strlen(ours) == strlen(theirs) && words_contain(twice, theirs);
}

static gboolean lies_across(Report *scratch, const Block *table, const Block *other)
{
    if (!has_labels(table) || mark_at(table_rows(table), 0)->values[1].is_label ||
        (!has_labels(other) && table->columns->len > 2))
        return FALSE;
    g_autoptr(GHashTable) labels = labels_of(table), headings = headings_of(scratch, table);
    g_autoptr(GHashTable) other_labels = labels_of(other), other_headings = headings_of(scratch, other);
    if (!mostly_shared(labels, other_headings))
        return FALSE;
    /* Where rows and columns are of one kind, the corner alone says which is which. */
    if (mostly_shared(other_labels, other_headings))
        return corner_is_turned(table, other);
    return count_shared(labels, other_headings) + count_shared(headings, other_labels) >
           count_shared(labels, other_labels) + count_shared(headings, other_headings);
}

/* A row's own look passes to its cells, for they are now a column. */
static Value turn_cell(Report *scratch, const Mark *row, guint column, const char *row_look)
{
    Value cell = row->values[column];
    g_autofree char *look = g_strconcat(row_look, cell.look ? cell.look : CELL_PLAIN, NULL);
    cell.look = g_string_chunk_insert_const(scratch->strings, look);
    return cell;
}

/* A table of one row has no labels, so neither has the transpose that is set against it. */
static const Block *transpose(Report *scratch, const Block *table, const Block *other)
{
    const GArray *rows = table_rows(table);
    guint first = has_labels(other);
    Block *turned = report_add_block(scratch, BLOCK_TABLE, table->name, "");
    if (first)
        g_ptr_array_add(turned->columns, other->columns->pdata[0]);
    g_autofree const char **row_looks = g_new(const char *, rows->len);
    g_autoptr(GHashTable) headings = headings_of(scratch, other);
    for (guint i = 0; i < rows->len; i++) {
        const char *label = mark_at(rows, i)->label.text, *heading = g_hash_table_lookup(headings, label);
        g_ptr_array_add(turned->columns, (gpointer)(heading ? heading : label));
        row_looks[i] = row_own_look(scratch->strings, mark_at(rows, i));
    }
    Series *series = series_new("");
    g_autofree Value *values = g_new(Value, turned->columns->len);
    g_autoptr(GString) style = g_string_new(NULL);
    scratch->values = 0;
    for (guint column = 1; column < table->columns->len; column++) {
        values[0] =
            value_of_text(other->columns->pdata[0], heading_as_label(scratch, table->columns->pdata[column]));
        values[0].is_label = TRUE;
        g_string_truncate(style, 0);
        for (guint i = 0; i < rows->len; i++) {
            values[first + i] = turn_cell(scratch, mark_at(rows, i), column, row_looks[i]);
            values[first + i].name = turned->columns->pdata[first + i];
            g_string_append(style, values[first + i].look);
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

/* The headings that label no row of the other table. pandas heads a turned row with its number, 0. */
static char *left_behind(const Block *table, const Block *other)
{
    if (!has_labels(table))
        return g_strdup("");
    const char *second = has_labels(other) ? "" : table_heading(table, 1);
    return g_strstrip(
        g_strconcat(table_heading(table, 0), " ", g_str_equal(second, "0") ? "" : second, NULL));
}

/* The text that begins a lone row is a figure, not a label, if the other table has a row for it. */
static const Block *without_label(Report *scratch, const Block *table, const Block *other)
{
    if (table_rows(table)->len != 1 || !has_labels(table) || other->columns->len != 2)
        return table;
    g_autoptr(GHashTable) labels = labels_of(other);
    if (!g_hash_table_contains(labels, table->columns->pdata[0]))
        return table;
    Block *copy = report_add_block(scratch, BLOCK_TABLE, table->name, "");
    g_ptr_array_extend(copy->columns, table->columns, NULL, NULL);
    Series *series = series_new("");
    scratch->values = 0;
    series_add(scratch, series, mark_at(table_rows(table), 0));
    Mark *row = mark_at(series->marks, 0);
    row->label.text = "";
    for (guint i = 0; i < row->count; i++)
        row->values[i].is_label = FALSE;
    block_adopt(copy, series);
    return copy;
}

void transpose_if_needed(Comparison *comparison, const Block **current, const Block **candidate)
{
    Report *scratch = comparison->scratch;
    const Block *ours = without_label(scratch, *current, *candidate);
    const Block *theirs = without_label(scratch, *candidate, *current);
    if (lies_across(scratch, theirs, ours)) {
        *current = ours;
        *candidate = transpose(scratch, theirs, ours);
    } else if (!has_labels(theirs) && lies_across(scratch, ours, theirs)) {
        *current = transpose(scratch, ours, theirs);
        *candidate = theirs;
    } else {
        return;
    }
    g_autofree char *lost = left_behind(ours, theirs), *gained = left_behind(theirs, ours);
    comparison_check_data_in_names(comparison, "heading", lost, gained);
}
