/* Any order, for those who set compare.ignore_order: sorts every trace's points, a figure's traces, the rows
 * of a Vega-Lite dataset and the rows of an HTML table.
 *
 * This one is not sound: a reader sees these orders. It still keeps each value with its label. */
#include "report/normal/normal.h"

#include <string.h>

#include "report/document/markup.h"
#include "report/document/scripts.h"
#include "report/normal/points.h"

static void sort_points(const Chart *chart, json_t *trace)
{
    const char *position = trace_position_letter(chart, trace);
    const char *names[] = {"ids",       "labels", "locations", "theta",
                           "lat",       "lon",    position,    other_letter(position),
                           "hovertext", "text"};
    const json_t *keys[G_N_ELEMENTS(names) + 1] = {0};
    const char *first = NULL;
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(names); i++)
        if (json_is_array(json_object_get(trace, names[i]))) {
            first = first ? first : names[i];
            keys[count++] = json_object_get(trace, names[i]);
        }
    /* The x and y of a grid are not those of points, and a lone x or y stands at its index. */
    gboolean indexed = word_in(trace_type(trace), "scatter scattergl bar") &&
                       (!json_object_get(trace, "x") || !json_object_get(trace, "y"));
    g_autoptr(Points) points =
        first && !indexed && !json_is_array(json_array_get(json_object_get(trace, "z"), 0))
            ? points_new(trace, first)
            : NULL;
    if (points)
        points_sort(points, keys);
}

static int order_texts(gconstpointer a, gconstpointer b, gpointer texts)
{
    return strcmp(g_hash_table_lookup(texts, *(gpointer const *)a),
                  g_hash_table_lookup(texts, *(gpointer const *)b));
}

static void sort_array(json_t *array, char *(*key_of)(const json_t *))
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    size_t i;
    json_t *item;
    json_array_foreach (array, i, item) {
        g_ptr_array_add(items, json_incref(item));
        g_hash_table_insert(keys, item, key_of(item));
    }
    g_ptr_array_sort_with_data(items, order_texts, keys);
    for (i = 0; i < items->len; i++)
        json_array_set_new(array, i, items->pdata[i]);
}

static char *name_of(const json_t *trace)
{
    return g_strjoin("\n", json_text_or(trace, "xaxis", ""), json_text_or(trace, "yaxis", ""),
                     json_text_or(trace, "name", ""), NULL);
}

/* Colours are handed out by a trace's place, so they are sorted apart from the traces. */
static void sort_colours(const json_t *traces, const char *part)
{
    g_autoptr(json_t) colours = json_array();
    size_t i, next = 0;
    json_t *trace;
    json_array_foreach (traces, i, trace)
        if (json_text(json_object_get(trace, part), "color"))
            json_array_append(colours, json_object_get(json_object_get(trace, part), "color"));
    sort_array(colours, json_line);
    json_array_foreach (traces, i, trace)
        if (json_text(json_object_get(trace, part), "color"))
            json_object_set(json_object_get(trace, part), "color", json_array_get(colours, next++));
}

static void sort_figure(const Figure *figure)
{
    g_autoptr(Chart) chart = chart_new(figure);
    /* These pick traces and points by their index. */
    if (figure->frames || chart_layout(chart, "updatemenus") || chart_layout(chart, "sliders"))
        return;
    size_t i;
    json_t *trace;
    json_array_foreach (figure->traces, i, trace)
        sort_points(chart, trace);
    sort_array(figure->traces, name_of);
    sort_colours(figure->traces, "marker");
    sort_colours(figure->traces, "line");
}

typedef struct {
    const Token *first;
    guint count;
} Row;

static int order_rows(gconstpointer left, gconstpointer right)
{
    const Row *a = left, *b = right;
    int order = 0;
    for (guint i = 0; i < MIN(a->count, b->count) && !order; i++)
        if (a->first[i].kind == TOKEN_TEXT)
            order =
                strncmp(a->first[i].text, b->first[i].text, MIN(a->first[i].length, b->first[i].length) + 1);
    return order;
}

/* The row that starts here. Its count is 0 unless it has data cells and no table inside. */
static Row row_at(const Document *document, guint start)
{
    gboolean has_data = FALSE;
    for (guint i = start + 1; i < document->tokens->len && tag_is(document_token(document, start), "tr");
         i++) {
        const Token *token = document_token(document, i);
        Token span;
        if (tag_is(token, "table") || (token->kind == TOKEN_START_TAG &&
                                       (tag_is(token, "tr") || tag_attribute(token, "rowspan", &span))))
            break;
        has_data |= tag_is(token, "td");
        if (tag_is(token, "tr"))
            return (Row){document_token(document, start), has_data ? i + 1 - start : 0};
    }
    return (Row){0};
}

/* Sorts the run of rows that starts here, and moves the space between them to its end. Returns where the run
 * ends. */
static guint sort_rows(Document *document, guint start)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(Token));
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Token));
    guint end = start;
    for (Row row; end < document->tokens->len && document_token(document, end)->kind == TOKEN_START_TAG &&
                  (row = row_at(document, end)).count;) {
        g_array_append_val(rows, row);
        end += row.count;
        if (end < document->tokens->len && document_token(document, end)->kind == TOKEN_TEXT)
            g_array_append_vals(gaps, document_token(document, end++), 1);
    }
    g_array_sort(rows, order_rows);
    for (guint i = 0; i < rows->len; i++)
        g_array_append_vals(sorted, g_array_index(rows, Row, i).first, g_array_index(rows, Row, i).count);
    g_array_append_vals(sorted, gaps->data, gaps->len);
    for (guint i = 0; i < sorted->len; i++)
        *document_token(document, start + i) = g_array_index(sorted, Token, i);
    return end;
}

void normal_any_order(Document *document)
{
    for (guint i = 0; i < document->figures->len; i++)
        sort_figure(document_figure(document, i));
    for (guint i = 0; i < document->tokens->len;) {
        const Token *token = document_token(document, i);
        const char *name;
        json_t *rows;
        json_object_foreach (data_is_vega(token->data) ? json_object_get(token->data, "datasets") : NULL,
                             name, rows)
            sort_array(rows, json_line);
        guint next = tag_is(token, "tr") ? sort_rows(document, i) : i;
        i = MAX(next, i + 1);
    }
}
