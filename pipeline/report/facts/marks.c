/* Traces that list their marks one by one: points, bars, maps, grids and tables, and any that is not known.
 */
#include <string.h>

#include "report/facts/table.h"
#include "report/facts/trace.h"

/* Opens the axis that labels the marks. Returns how many there are, and the array that measures them. */
static size_t open_marks(const Trace *trace, gboolean sideways, Axis *axis, const json_t **values)
{
    gboolean polar = strstr(trace->type, "polar") != NULL;
    *axis = axis_open(trace, polar ? "theta" : sideways ? "y" : "x");
    *values = trace_array(trace, polar ? "r" : sideways ? "x" : "y");
    const json_t *inner = json_array_get(axis->array, 0);
    size_t labels = json_array_size(json_is_array(inner) ? inner : axis->array);
    return !*values       ? labels
           : !axis->array ? json_array_size(*values)
                          : MIN(labels, json_array_size(*values));
}

void read_points(Trace *trace)
{
    g_auto(Axis) axis = {0};
    const json_t *values, *x = trace_array(trace, "x"), *y = trace_array(trace, "y");
    gboolean sideways = holds_numbers(x) && !holds_numbers(y);
    size_t count = open_marks(trace, sideways, &axis, &values);
    for (size_t i = 0; i < count && trace->page->budget > 0; i++) {
        mark_start(trace, axis_label(&axis, i));
        Value value =
            values ? value_of_json(trace->page, json_array_get(values, i)) : value_of_text(trace->label.text);
        if (!g_str_equal(trace->label.text, LABEL_MISSING) && mark_add(trace, "value", value))
            details_add(trace, i, -1);
    }
}

/* A waterfall's "total" bar shows the running sum, whatever its own value. Returns the bar's measure. */
static const char *waterfall_step(const char *kind, Value *value, double *running)
{
    if (g_strcmp0(kind, "total") == 0) {
        *value = value_of_number(*running);
        return "total";
    }
    gboolean absolute = g_strcmp0(kind, "absolute") == 0;
    *running = (absolute ? 0 : *running) + (isnan(value->number) ? 0 : value->number);
    return absolute ? "total" : "value";
}

/* Bars of one trace that share a label are stacked, and read as one. */
void read_bars(Trace *trace)
{
    gboolean sideways =
        json_text(trace->json, "orientation")
            ? trace_says(trace, "orientation", "h")
            : trace_array(trace, "x") && (!trace_array(trace, "y") || g_str_equal(trace->type, "funnel"));
    g_auto(Axis) axis = {0};
    const json_t *values, *base = json_object_get(trace->json, "base"),
                          *kinds = trace_array(trace, "measure");
    size_t count = open_marks(trace, sideways, &axis, &values);
    gboolean stacked = !base && !g_str_equal(trace->type, "waterfall") &&
                       g_strcmp0(json_text(trace->layout, "barmode"), "overlay") != 0;
    g_autoptr(GHashTable) sums = g_hash_table_new(g_str_hash, g_str_equal);
    double running = 0;
    for (size_t i = 0; i < count && trace->page->budget > 0; i++) {
        Value value = value_of_json(trace->page, json_array_get(values, i));
        const char *measure = waterfall_step(json_string_value(json_array_get(kinds, i)), &value, &running);
        mark_start(trace, axis_label(&axis, i));
        if (!mark_add(trace, measure, value))
            continue;
        Value start = value_of_json(trace->page, json_is_array(base) ? json_array_get(base, i) : base);
        if (base && start.number != 0)
            mark_add(trace, "base", start);
        details_add(trace, i, -1);
        if (stacked)
            mark_stack(trace, sums);
    }
}

void read_map(Trace *trace)
{
    Page *page = trace->page;
    const json_t *places = trace_array(trace, "locations"), *values = trace_array(trace, "z");
    for (size_t i = 0;
         i < json_array_size(places ? places : trace_array(trace, "lat")) && page_spend(page, ITEM_COST);
         i++) {
        Label latitude = label_of_json(page, trace_item(trace, "lat", i)),
              longitude = label_of_json(page, trace_item(trace, "lon", i));
        Value value = value_of_json(page, json_array_get(values, i));
        if ((values && value_is_missing(value)) || (!places && isnan(latitude.position + longitude.position)))
            continue;
        mark_start(trace, places ? label_of_json(page, json_array_get(places, i))
                                 : (Label){page_join(page, latitude.text, ", ", longitude.text),
                                           longitude.position, FALSE});
        mark_add(trace, "latitude", value_of_number(latitude.position));
        /* Plotly Express gives each colour of a choropleth its own trace, with a z of 1. */
        if (value.number != 1 || !*page->key.series ||
            !json_is_false(json_object_get(trace->json, "showscale")))
            mark_add(trace, "value", value);
        details_add(trace, i, -1);
        if (page->facts->len == trace->first)
            mark_add(trace, "value", value_of_text(trace->label.text));
    }
}

/* The heading of a grid's row or column. An axis with one more coordinate than there are cells gives the
 * cells' edges, and the heading is then the middle of the cell. */
static const char *cell_heading(const Axis *axis, size_t index, size_t count)
{
    Label label = axis_label(axis, index);
    if (json_array_size(axis->array) != count + 1 || isnan(label.position) || label.dated)
        return label.text;
    return label_of_number(axis->page->strings, (label.position + axis_label(axis, index + 1).position) / 2)
        .text;
}

static void add_cell(Trace *trace, const char *y, const char *x, const json_t *z, size_t row, gssize column)
{
    mark_start(trace, label_of_words(page_join(trace->page, y, LABEL_CROSS, x)));
    if (mark_add(trace, "value", value_of_json(trace->page, z)))
        details_add(trace, row, column);
}

void read_grid(Trace *trace)
{
    const json_t *z = trace_array(trace, "z");
    g_auto(Axis) x = axis_open(trace, "x");
    g_auto(Axis) y = axis_open(trace, "y");
    gboolean turned = json_flag(trace->json, "transpose");
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    trace->is_grid = TRUE;
    for (size_t row = 0; row < json_array_size(z) && trace->page->budget > 0; row++) {
        const json_t *cells = json_array_get(z, row);
        const char *name = cell_heading(turned ? &x : &y, row, json_array_size(z));
        if (!json_is_array(cells)) /* x, y and z are three columns */
            add_cell(trace, axis_label(&y, row).text, axis_label(&x, row).text, cells, row, -1);
        for (size_t i = 0; i < json_array_size(cells) && trace->page->budget > 0; i++) {
            if (i == columns->len)
                g_ptr_array_add(columns, (gpointer)cell_heading(turned ? &y : &x, i, json_array_size(cells)));
            add_cell(trace, turned ? columns->pdata[i] : name, turned ? name : columns->pdata[i],
                     json_array_get(cells, i), row, (gssize)i);
        }
    }
}

static const char *cell_text(Page *page, const json_t *cell)
{
    if (!json_is_string(cell))
        return cell && !json_is_null(cell) ? label_of_json(page, cell).text : "";
    g_autofree char *text = without_markup(json_string_value(cell), ' ');
    return page_keep(page, squeeze_spaces(text));
}

void read_cells(Trace *trace)
{
    Page *page = trace->page;
    g_autoptr(GPtrArray) rows = rows_new();
    for (guint i = 0; i < json_array_size(trace_array(trace, "cells.values")) && page->budget > 0; i++) {
        const json_t *heading = trace_item(trace, "header.values", i),
                     *column = trace_item(trace, "cells.values", i);
        rows_set(page, rows, 0, i,
                 cell_text(page, json_is_array(heading) ? json_array_get(heading, 0) : heading));
        if (!json_is_array(column))
            rows_set(page, rows, 1, i, cell_text(page, column));
        for (guint row = 0; row < json_array_size(column) && page->budget > 0; row++)
            rows_set(page, rows, row + 1, i, cell_text(page, json_array_get(column, row)));
    }
    page->key.source = FACT_TABLE;
    table_read(page, rows, 1);
}

/* Candlesticks, 3-D points, parallel coordinates and the like. Their marks are labelled by x if it is text.
 */
void read_arrays(Trace *trace)
{
    static const char *const DATA[] = {"x", "y", "z", "open", "high", "low",   "close", "a",
                                       "b", "c", "u", "v",    "w",    "value", "counts"};
    const json_t *labels = holds_numbers(trace_array(trace, "x")) ? NULL : trace_array(trace, "x");
    const json_t *dimensions = trace_array(trace, "dimensions");
    for (size_t i = 0; i < G_N_ELEMENTS(DATA) + json_array_size(dimensions); i++) {
        const json_t *dimension =
            i < G_N_ELEMENTS(DATA) ? NULL : json_array_get(dimensions, i - G_N_ELEMENTS(DATA));
        const json_t *array = dimension ? json_object_get(dimension, "values") : trace_array(trace, DATA[i]);
        const char *name =
            dimension ? page_keep(trace->page, json_text_or(dimension, "label", "value")) : DATA[i];
        for (size_t row = 0; array != labels && row < json_array_size(array) && trace->page->budget > 0;
             row++) {
            mark_start(trace,
                       labels ? label_of_json(trace->page, json_array_get(labels, row)) : label_of_words(""));
            mark_add(trace, name, value_of_json(trace->page, json_array_get(array, row)));
        }
    }
}
