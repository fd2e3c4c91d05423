/* Traces with a value for each cell: heatmaps, contours and surfaces, and Plotly's table. */
#include "stages/compare/plotly/details.h"
#include "stages/compare/report/rows.h"

/* The label of each row or column. One more coordinate than there are cells gives their edges. */
static GPtrArray *read_headings(const Trace *trace, const char *key, size_t count)
{
    g_auto(Axis) axis = axis_open(trace, key);
    GPtrArray *headings = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        Label label = axis_label(&axis, i);
        if (json_array_size(axis.array) == count + 1 && !isnan(label.position) && !label.dated)
            label = label_of_number(trace->report->strings,
                                    (label.position + axis_label(&axis, i + 1).position) / 2);
        g_ptr_array_add(headings, (gpointer)label.text);
    }
    return headings;
}

/* x, y and z as three columns, a cell to a row. */
static void read_listed_cells(Trace *trace, const json_t *z, Details *details)
{
    g_auto(Axis) x = axis_open(trace, "x");
    g_auto(Axis) y = axis_open(trace, "y");
    Draft draft;
    for (size_t i = 0; i < json_array_size(z) && !report_is_full(trace->report); i++) {
        draft_start(&draft,
                    label_join(trace->report, axis_label(&y, i).text, LABEL_CROSS, axis_label(&x, i).text));
        draft_add(trace, &draft, value_of_json(trace->report, "value", json_array_get(z, i)));
        if (!draft.mark.count)
            continue;
        details_add(details, &draft, i);
        draft_finish(trace, &draft, NULL);
    }
}

void read_grid(Trace *trace)
{
    const json_t *z = trace_array(trace, "z");
    g_autoptr(Details) details = details_new(trace);
    trace->block->is_grid = TRUE;
    if (!json_is_array(json_array_get(z, 0))) {
        read_listed_cells(trace, z, details);
        return;
    }
    size_t height = json_array_size(z), width = 0;
    for (size_t row = 0; row < height; row++)
        width = MAX(width, json_array_size(json_array_get(z, row)));
    gboolean transposed = json_flag(trace->json, "transpose");
    g_autoptr(GPtrArray) rows = read_headings(trace, transposed ? "x" : "y", height);
    g_autoptr(GPtrArray) columns = read_headings(trace, transposed ? "y" : "x", width);
    Draft draft;
    for (size_t row = 0; row < height && !report_is_full(trace->report); row++) {
        size_t column;
        json_t *cell;
        json_array_foreach (json_array_get(z, row), column, cell) {
            const char *first = rows->pdata[row], *second = columns->pdata[column];
            Value value = value_of_json(trace->report, "value", cell);
            trace->report->values += value_is_missing(&value);
            if (value_is_missing(&value))
                continue;
            draft_start(&draft, label_join(trace->report, transposed ? second : first, LABEL_CROSS,
                                           transposed ? first : second));
            draft_add(trace, &draft, value);
            details_add_cell(details, &draft, row, column);
            draft_finish(trace, &draft, NULL);
        }
    }
}

static const char *cell_text(Report *report, const json_t *cell)
{
    if (!json_is_string(cell))
        return cell && !json_is_null(cell) ? label_of_json(report, cell).text : "";
    g_autofree char *text = without_markup(json_string_value(cell), ' ');
    return report_keep(report, squeeze_spaces(text));
}

/* Colours are given by column, each one colour or a list by row. The last stands for the further columns. */
static void append_colour(GString *style, const json_t *colours, size_t row, size_t column)
{
    const json_t *by_row = json_array_get(colours, MIN(column, json_array_size(colours) - 1));
    if (json_is_string(json_array_get(by_row, row)))
        g_string_append_printf(style, "%s ", json_string_value(json_array_get(by_row, row)));
}

static void read_looks(const Trace *trace, Row *row, size_t index)
{
    const json_t *fills = trace_array(trace, "cells.fill.color"),
                 *fonts = trace_array(trace, "cells.font.color");
    g_autoptr(GString) style = g_string_new(NULL);
    for (size_t column = 0; (fills || fonts) && column < row->cells->len; column++) {
        size_t start = style->len;
        append_colour(style, fills, index, column);
        append_colour(style, fonts, index, column);
        g_string_append(style, CELL_PLAIN);
        g_ptr_array_add(row->looks, g_string_chunk_insert_const(trace->report->strings, style->str + start));
    }
    row->style = g_string_chunk_insert_const(trace->report->strings, style->str);
}

void read_cells(Trace *trace)
{
    Report *report = trace->report;
    const json_t *columns = trace_array(trace, "cells.values");
    g_autoptr(GArray) rows = rows_new();
    Row *row = rows_add(rows);
    size_t i, height = 0;
    json_t *item;
    json_array_foreach (trace_array(trace, "header.values"), i, item)
        g_ptr_array_add(row->cells,
                        (gpointer)cell_text(report, json_is_array(item) ? json_array_get(item, 0) : item));
    json_array_foreach (columns, i, item)
        height = MAX(height, json_is_array(item) ? json_array_size(item) : 1);
    if (height * json_array_size(columns) > REPORT_VALUES)
        report->values = REPORT_VALUES;
    for (size_t index = 0; index < height && !report_is_full(report); index++) {
        row = rows_add(rows);
        json_array_foreach (columns, i, item)
            g_ptr_array_add(
                row->cells,
                (gpointer)cell_text(report, json_is_array(item) ? json_array_get(item, index) : item));
        read_looks(trace, row, index);
    }
    trace->block->kind = BLOCK_TABLE;
    table_read(report, trace->block, rows, 1);
}
