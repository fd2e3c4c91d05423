#include "stages/compare/report/rows.h"

#include <string.h>

enum {
    UNIT_LENGTH = 12,
    KEY_COLUMNS = 4
};

typedef struct {
    const char *heading;
    GArray *values;
    gboolean has_text, has_fraction, is_rank;
} Column;

static void row_clear(gpointer row)
{
    g_ptr_array_unref(((Row *)row)->cells);
    g_ptr_array_unref(((Row *)row)->looks);
}

GArray *rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, row_clear);
    return rows;
}

Row *rows_add(GArray *rows)
{
    Row row = {g_ptr_array_new(), g_ptr_array_new(), ""};
    g_array_append_val(rows, row);
    return &g_array_index(rows, Row, rows->len - 1);
}

static const char *cell_at(const GArray *rows, guint row, guint column)
{
    const GPtrArray *cells = g_array_index(rows, Row, row).cells;
    return column < cells->len && cells->pdata[column] ? cells->pdata[column] : "";
}

static gboolean spells_missing(const char *text)
{
    static const char *const SPELLINGS[] = {"",     "NaN", "nan", "nan%", "None", "null", "NULL", "NaT",
                                            "<NA>", "N/A", "n/a", "-",    "–",    "—",    NULL};
    return g_strv_contains(SPELLINGS, text);
}

/* " min" or "°C", but not the rest of "9E", "1 to 3" or "10+". */
static gboolean is_unit(const char *text)
{
    const char *unit = text + (*text == ' ');
    return !*text ||
           (strlen(unit) <= UNIT_LENGTH && !strpbrk(unit, " 0123456789+-") && !g_ascii_isupper(*text));
}

static Value read_cell(Report *report, const char *text)
{
    if (spells_missing(text))
        return value_of_number("", NAN);
    Value value;
    size_t length = number_scan(text, &value);
    if (length && is_unit(text + length) && wording_has_words(report->wording, text + length, -1)) {
        value.suffix = text[length] ? text + length + (text[length] == ' ') : NULL;
        return value;
    }
    return value_of_text("", label_of_text(report->strings, text).text);
}

static const char *read_heading(Report *report, const GArray *rows, guint heading_rows, guint column)
{
    g_autoptr(GString) heading = g_string_new(NULL);
    for (guint row = 0; row < heading_rows; row++) {
        const char *text = cell_at(rows, row, column);
        if (*text && (row == 0 || !g_str_equal(text, cell_at(rows, row - 1, column))))
            g_string_append_printf(heading, "%s%s", heading->len ? " " : "",
                                   label_of_text(report->strings, text).text);
    }
    return report_keep(report, heading->str);
}

static Column read_column(Report *report, const GArray *rows, guint heading_rows, guint index)
{
    Column column = {.heading = read_heading(report, rows, heading_rows, index),
                     .values = g_array_sized_new(FALSE, FALSE, sizeof(Value), rows->len),
                     .is_rank = rows->len - heading_rows > 2};
    for (guint row = heading_rows; row < rows->len; row++) {
        Value value = read_cell(report, cell_at(rows, row, index));
        const GPtrArray *looks = g_array_index(rows, Row, row).looks;
        value.look = index < looks->len ? looks->pdata[index] : NULL;
        column.has_text |= value.text != NULL;
        column.has_fraction |= !isnan(value.number) && !number_is_whole(value.number);
        column.is_rank &= value.number == row - heading_rows + 1;
        g_array_append_val(column.values, value);
    }
    return column;
}

static void column_clear(gpointer column)
{
    g_array_unref(((Column *)column)->values);
}

static Column *column_at(const GArray *columns, guint index)
{
    return &g_array_index(columns, Column, index);
}

/* pandas prints a frame's row numbers under no heading. They tell where a row was before it was sorted. */
static void drop_row_numbers(GArray *columns, guint heading_rows)
{
    if (columns->len < 2 || !heading_rows)
        return;
    const Column *first = column_at(columns, 0);
    gboolean labelled = FALSE, from_zero = TRUE;
    for (guint i = 1; i < columns->len; i++)
        labelled |= column_at(columns, i)->has_text;
    for (guint i = 0; i < first->values->len; i++)
        from_zero &= value_at(first->values, i)->number < first->values->len;
    const Column *second = column_at(columns, 1);
    if (!*first->heading && !first->has_text && !first->has_fraction &&
        (labelled || (from_zero && !second->has_fraction && columns->len > 2)))
        g_array_remove_index(columns, 0);
}

static gboolean is_sorted(const Column *column)
{
    gboolean rises = FALSE, falls = FALSE;
    for (guint i = 1; i < column->values->len; i++) {
        int order =
            numbers_order(value_at(column->values, i - 1)->number, value_at(column->values, i)->number);
        rises |= order < 0;
        falls |= order > 0;
    }
    return !column->has_text && rises != falls;
}

/* Rows that tie in the column that the table is sorted by may come in any order, so they share a rank. */
static void share_ranks(const GArray *columns)
{
    const Column *rank = column_at(columns, 0), *sorted = NULL;
    for (guint i = 1; rank->is_rank && !sorted && i < columns->len; i++)
        if (is_sorted(column_at(columns, i)))
            sorted = column_at(columns, i);
    for (guint i = 1; sorted && i < rank->values->len; i++)
        if (value_at(sorted->values, i)->number == value_at(sorted->values, i - 1)->number)
            *value_at(rank->values, i) = *value_at(rank->values, i - 1);
}

static void name_columns(Report *report, Block *block, const GArray *columns)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < columns->len; i++) {
        const char *heading = column_at(columns, i)->heading;
        if (!*heading || g_hash_table_contains(taken, heading)) {
            g_autofree char *numbered = g_strdup_printf("%s#%u", heading, i + 1);
            heading = report_keep(report, numbered);
        }
        g_hash_table_add(taken, (gpointer)heading);
        g_ptr_array_add(block->columns, (gpointer)heading);
    }
}

Label row_label(GStringChunk *strings, const Value *values, guint count)
{
    g_autoptr(GString) label = g_string_new(NULL);
    for (const Value *value = values; value < values + count; value++)
        if (value->is_label)
            g_string_append_printf(label, "%s%s%s%s", label->len ? ", " : "",
                                   value->text ? value->text : label_of_number(strings, value->number).text,
                                   value->suffix ? " " : "", value->suffix ? value->suffix : "");
    return (Label){g_string_chunk_insert(strings, label->str), NAN, FALSE};
}

const char *row_own_look(GStringChunk *strings, const Mark *row)
{
    size_t length = strlen(row->style);
    for (const Value *cell = row->values; cell < row->values + row->count; cell++)
        length -= cell->look ? MIN(strlen(cell->look), length) : 0;
    g_autofree char *look = g_strndup(row->style, MIN(length, strcspn(row->style, CELL_PLAIN)));
    return g_string_chunk_insert_const(strings, look);
}

/* Adds a column to the rows' labels. Returns whether they now tell the rows apart. */
static gboolean extend_labels(Report *report, GArray *marks, guint column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < marks->len; i++) {
        Mark *mark = mark_at(marks, i);
        mark->values[column].is_label = TRUE;
        mark->label = row_label(report->strings, mark->values, mark->count);
        g_hash_table_add(seen, (gpointer)mark->label.text);
    }
    return g_hash_table_size(seen) == marks->len;
}

/* A row is known by its leading columns: as few as tell the rows apart. */
static void label_rows(Report *report, GArray *marks, const GArray *columns)
{
    for (guint i = 0; i + 1 < columns->len && i < KEY_COLUMNS; i++) {
        const Column *column = column_at(columns, i);
        if (column->is_rank && column_at(columns, i + 1)->has_text)
            continue;
        /* Such as the 0.25, 0.5 and 0.75 in front of quantiles. */
        gboolean is_index = i == 0 && !*column->heading && *column_at(columns, 1)->heading;
        gboolean measured = !column->has_text && ((column->has_fraction && !is_index) || marks->len == 1);
        if (measured || extend_labels(report, marks, i))
            return;
    }
}

static GArray *read_columns(Report *report, const GArray *rows, guint heading_rows)
{
    guint width = 0;
    for (guint i = 0; i < rows->len; i++)
        width = MAX(width, g_array_index(rows, Row, i).cells->len);
    if ((guint64)width * rows->len > REPORT_VALUES) {
        report_add_unread(report, "a table of more than 2,000,000 cells", "");
        width = 0;
    }
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_set_clear_func(columns, column_clear);
    for (guint i = 0; i < width; i++) {
        Column column = read_column(report, rows, heading_rows, i);
        g_array_append_val(columns, column);
    }
    return columns;
}

void table_read(Report *report, Block *block, const GArray *rows, guint heading_rows)
{
    if (heading_rows >= rows->len || report_is_full(report))
        return;
    g_autoptr(GArray) columns = read_columns(report, rows, heading_rows);
    if (!columns->len)
        return;
    drop_row_numbers(columns, heading_rows);
    share_ranks(columns);
    name_columns(report, block, columns);
    Series *series = series_new("");
    g_autofree Value *values = g_new(Value, columns->len);
    for (guint row = heading_rows; row < rows->len; row++) {
        for (guint i = 0; i < columns->len; i++) {
            values[i] = *value_at(column_at(columns, i)->values, row - heading_rows);
            values[i].name = block->columns->pdata[i];
        }
        const char *style = g_array_index(rows, Row, row).style;
        series_add(report, series,
                   &(Mark){.label = {"", NAN}, .style = style, .values = values, .count = columns->len});
    }
    label_rows(report, series->marks, columns);
    block_adopt(block, series);
}
