/* Reads the rows of a Vega-Lite chart's data, as Altair writes them. A row is labelled by its fields that are
 * text, or else by the one along x, and each number in it is a fact under its field's name. */
#include "report/facts/trace.h"

enum {
    DEEPEST = 8
};

static void read_row(Trace *trace, json_t *row, const char *x)
{
    Page *page = trace->page;
    const char *field, *label = NULL;
    json_t *item;
    json_object_foreach (row, field, item) {
        const char *part =
            json_is_string(item) || json_is_boolean(item) ? label_of_json(page, item).text : NULL;
        label = !part ? label : label ? page_join(page, label, ", ", part) : part;
    }
    const json_t *position = !label && x && json_object_size(row) > 1 ? json_object_get(row, x) : NULL;
    mark_start(trace, position ? label_of_json(page, position) : label_of_words(label ? label : ""));
    gboolean only_words = label != NULL;
    json_object_foreach (row, field, item) {
        only_words &= !json_is_number(item) && !json_is_null(item);
        if (item != position && json_is_number(item))
            mark_add(trace, g_string_chunk_insert_const(page->strings, field), value_of_json(page, item));
    }
    if (only_words) /* the chart counts such rows */
        mark_add(trace, "value", value_of_text(label));
}

static void read_rows(Page *page, const json_t *rows, const char *x)
{
    Trace trace = {.page = page};
    json_t *row;
    for (size_t i = 0;
         (row = json_array_get(rows, i)) && page_spend(page, ITEM_COST * (1 + json_object_size(row))); i++)
        read_row(&trace, row, x);
}

/* Data may also stand inside any layer or panel. */
static void read_inline_data(Page *page, const json_t *view, int depth)
{
    static const char *const PARTS[] = {"layer", "hconcat", "vconcat", "concat", "data"};
    if (!json_is_object(view) || depth > DEEPEST || !page_spend(page, FACT_COST))
        return;
    read_rows(page, json_at(view, "data.values"), json_string_value(json_at(view, "encoding.x.field")));
    read_rows(page, json_object_get(view, "values"), NULL);
    read_inline_data(page, json_object_get(view, "spec"), depth + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        for (size_t j = 0; j < json_array_size(json_object_get(view, PARTS[i])) && page_spend(page, 1); j++)
            read_inline_data(page, json_array_get(json_object_get(view, PARTS[i]), j), depth + 1);
}

void vega_read(Page *page, const json_t *chart)
{
    const char *title = page_keep(page, title_of(chart)), *name;
    guint first = page->facts->len;
    page->key.part++;
    page_add_sentence(page, title, FALSE);
    page_start_section(page, FACT_CHART, *title ? title : page->heading, "");
    /* A dataset's name is a hash of its rows, so it is no part of the key. */
    json_t *rows;
    json_object_foreach (json_object_get(chart, "datasets"), name, rows)
        read_rows(page, rows, json_string_value(json_at(chart, "encoding.x.field")));
    read_inline_data(page, chart, 0);
    page->reading->charts++;
    page->reading->blank_charts +=
        page->facts->len == first && page->budget > 0 && !json_at(chart, "data.url");
}
