#include "report/facts/table.h"

#include <string.h>

enum {
    UNIT_LENGTH = 12,
    KEY_COLUMNS = 4
};

typedef struct {
    const char *text, *suffix; /* `suffix` is what follows a number, such as "min" */
    double number, unit;
} Cell;

typedef struct {
    const char *heading;
    Cell *cells;
    gboolean has_text, has_fraction;
    gboolean is_rank;  /* it counts 1, 2, 3, ... */
    gboolean is_label; /* it is part of the rows' labels */
} Column;

GPtrArray *rows_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

const char *rows_get(const GPtrArray *rows, guint row, guint column)
{
    const GPtrArray *cells = row < rows->len ? rows->pdata[row] : NULL;
    return cells && column < cells->len ? cells->pdata[column] : NULL;
}

void rows_set(Page *page, GPtrArray *rows, guint row, guint column, const char *text)
{
    while (rows->len <= row && page_spend(page, ITEM_COST))
        g_ptr_array_add(rows, g_ptr_array_new());
    GPtrArray *cells = row < rows->len ? rows->pdata[row] : NULL;
    if (!cells || !page_spend(page, (size_t)(column + 1 - MIN(column, cells->len)) * sizeof(gpointer)))
        return;
    if (cells->len <= column)
        g_ptr_array_set_size(cells, (gint)column + 1);
    cells->pdata[column] = (gpointer)text;
}

/* Whether the text after a number is a unit, such as " min" or "°C". The rest of "9E", "1 to 3" or "10+" is
 * not. */
static gboolean is_unit(const Page *page, const char *text)
{
    const char *unit = text + (*text == ' ');
    return !*text || (strlen(unit) <= UNIT_LENGTH && !strpbrk(unit, " 0123456789+-") &&
                      !g_ascii_isupper(*text) && wording_has_words(page->wording, unit, -1));
}

/* A cell may be part of its row's label, so the time of the run is taken out of it rather than marked. */
static const char *without_clock(Page *page, const char *text)
{
    for (const char *at = text; page->reading->clock.asked && *at; at = g_utf8_next_char(at)) {
        size_t length = at == text || at[-1] == ' ' ? clock_scan(&page->reading->clock, at, TRUE) : 0;
        if (length)
            return page_join(page, g_string_chunk_insert_len(page->strings, text, at - text),
                             "(time of the run)", at + length);
    }
    return text;
}

static Cell read_cell(Page *page, const char *text)
{
    static const char *const MISSING[] = {"",     "NaN", "nan", "nan%", "None", "null", "NULL", "NaT",
                                          "<NA>", "N/A", "n/a", "-",    "–",    "—",    NULL};
    if (!text || page->budget <= 0 || !page_spend(page, strlen(text)))
        return (Cell){.number = NAN};
    text = strchr(text, ':') ? without_clock(page, text) : text;
    Value value;
    size_t length = number_scan(text, &value);
    if (length && is_unit(page, text + length))
        return (Cell){NULL, text[length] ? text + length + (text[length] == ' ') : NULL, value.number,
                      value.unit};
    return (Cell){.text = g_strv_contains(MISSING, text) ? NULL : label_of_text(page->strings, text).text,
                  .number = NAN};
}

static Column read_column(Page *page, const GPtrArray *rows, guint heading_rows, guint index)
{
    guint height = rows->len - heading_rows;
    Column column = {.cells = g_new(Cell, height), .is_rank = height > 2};
    g_autoptr(GString) heading = g_string_new(NULL);
    for (guint row = 0; row < heading_rows && page->budget > 0; row++) {
        const char *text = rows_get(rows, row, index);
        if (text && *text && page_spend(page, strlen(text)) &&
            g_strcmp0(text, rows_get(rows, row - 1, index)) != 0)
            g_string_append_printf(heading, "%s%s", heading->len ? " " : "",
                                   label_of_text(page->strings, text).text);
    }
    column.heading = page_keep(page, heading->str);
    for (guint row = 0; row < height; row++) {
        Cell cell = column.cells[row] = read_cell(page, rows_get(rows, heading_rows + row, index));
        column.has_text |= cell.text != NULL;
        column.has_fraction |= cell.number > floor(cell.number);
        column.is_rank &= cell.number == row + 1;
    }
    return column;
}

/* pandas prints a frame's row numbers under no heading. They tell where a row was before it was sorted. */
static gboolean starts_with_row_numbers(const Column *columns, guint width, guint height)
{
    if (width < 2 || *columns->heading || columns->has_text || columns->has_fraction)
        return FALSE;
    for (guint i = 1; i < width; i++)
        if (columns[i].has_text)
            return TRUE;
    for (guint row = 0; row < height; row++)
        if (!(columns->cells[row].number < height))
            return FALSE;
    return width > 2 && !columns[1].has_fraction;
}

/* Adds a column to the rows' labels. Returns whether they now tell the rows apart. */
static gboolean extend_labels(Page *page, const char **labels, guint height, Column *column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    column->is_label = TRUE;
    for (guint row = 0; row < height; row++) {
        const Cell *cell = &column->cells[row];
        const char *part = cell->text ? cell->text : label_of_number(page->strings, cell->number).text;
        part = cell->suffix ? page_join(page, part, " ", cell->suffix) : part;
        labels[row] = labels[row] ? page_join(page, labels[row], ", ", part) : part;
        g_hash_table_add(seen, (gpointer)labels[row]);
    }
    return g_hash_table_size(seen) == height;
}

/* A row is known by its leading columns: as few as tell the rows apart. */
static void label_rows(Page *page, const char **labels, Column *columns, guint width, guint height)
{
    for (guint i = 0; i + 1 < width && i < KEY_COLUMNS; i++) {
        if (columns[i].is_rank && columns[i + 1].has_text)
            continue;
        /* A first column with no heading is an index even if it has fractions, such as the 0.25, 0.5 and 0.75
         * of quantiles. */
        gboolean is_index = i == 0 && !*columns[0].heading && *columns[1].heading;
        gboolean measured = !columns[i].has_text && ((columns[i].has_fraction && !is_index) || height == 1);
        if (measured || extend_labels(page, labels, height, &columns[i]))
            return;
    }
}

static void add_cells(Page *page, Column *columns, guint width, guint height)
{
    g_autofree const char **labels = g_new0(const char *, height);
    label_rows(page, labels, columns, width, height);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < width; i++) {
        g_autofree char *number = g_strdup_printf("%u", i + 1);
        if (!*columns[i].heading || !g_hash_table_add(taken, (gpointer)columns[i].heading))
            columns[i].heading = page_join(page, columns[i].heading, "#", number);
    }
    for (guint row = 0; row < height; row++) {
        page->key.label = labels[row] ? labels[row] : "";
        g_hash_table_add(page->labels, (gpointer)page->key.label);
        for (const Column *column = columns; column < columns + width; column++) {
            const Cell *cell = &column->cells[row];
            if (!column->is_label)
                page_add_fact(page, column->heading,
                              (Value){.text = cell->text, .number = cell->number, .unit = cell->unit});
        }
    }
}

void table_read(Page *page, const GPtrArray *rows, guint heading_rows)
{
    guint width = 0, height = rows->len - MIN(heading_rows, rows->len);
    for (guint i = 0; i < rows->len; i++)
        width = MAX(width, ((const GPtrArray *)rows->pdata[i])->len);
    if (!width || !height || !page_spend(page, (size_t)width * rows->len * ITEM_COST))
        return;
    g_autofree Column *columns = g_new(Column, width);
    for (guint i = 0; i < width; i++)
        columns[i] = read_column(page, rows, heading_rows, i);
    guint skipped = heading_rows && starts_with_row_numbers(columns, width, height);
    add_cells(page, columns + skipped, width - skipped, height);
    for (guint i = 0; i < width; i++)
        g_free(columns[i].cells);
}
