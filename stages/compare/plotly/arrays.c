/* Any trace without a reader of its own: candlesticks, 3-D points, parallel coordinates and what Plotly adds
 * later. Arrays of the same length are the columns of its marks. */
#include <string.h>

#include "stages/compare/plotly/details.h"

enum {
    DEEPEST = 3,
    MOST_ARRAYS = 256
};

typedef struct {
    const char *name;
    const json_t *array;
} Column;

/* What details.c reads, and what only styles the trace. */
static gboolean is_skipped(const char *key)
{
    static const char *const KEYS[] = {
        "marker",         "text",          "hovertext",       "customdata", "hovertemplate",
        "texttemplate",   "domain",        "range",           "ids",        "meta",
        "selectedpoints", "categoryarray", "constraintrange", "error_x",    "error_y",
        "hoverlabel",     "tickvals",      "ticktext",        NULL};
    return g_strv_contains(KEYS, key) || g_str_has_suffix(key, "colorscale") ||
           g_str_has_suffix(key, "colorbar") || g_str_has_suffix(key, "font");
}

static void find_columns(Trace *trace, GArray *columns, const char *path, const json_t *json, int depth)
{
    const char *key;
    size_t i;
    json_t *item;
    if (depth > DEEPEST || ++trace->report->values >= REPORT_VALUES)
        return;
    if (json_is_object(json_array_get(json, 0))) {
        json_array_foreach (json, i, item) {
            /* A dimension's label is wording, and its place among the others is not. */
            g_autofree char *name = g_strdup_printf("%s[%zu]", path, i);
            const char *label = json_text(item, "label");
            find_columns(trace, columns, label ? label : name, item, depth + 1);
        }
    } else if (json_array_size(json) && columns->len < MOST_ARRAYS) {
        Column column = {report_keep(trace->report, path), json};
        g_array_append_val(columns, column);
    }
    json_object_foreach ((json_t *)json, key, item) {
        gboolean plain = *path && g_str_equal(key, "values");
        g_autofree char *name = plain ? g_strdup(path) : g_strconcat(path, *path ? "." : "", key, NULL);
        if (!is_skipped(key))
            find_columns(trace, columns, name, item, depth + 1);
    }
}

static int order_columns(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Column *)a)->name, ((const Column *)b)->name);
}

/* An array that is no column of the marks keeps its order. */
static void read_apart(Trace *trace, const char *path, const json_t *json, int depth)
{
    size_t i;
    json_t *item;
    json_array_foreach (json, i, item) {
        g_autofree char *name = g_strdup_printf("%s[%zu]", path, i);
        if (depth < DEEPEST && ++trace->report->values < REPORT_VALUES)
            read_apart(trace, name, item, depth + 1);
    }
    Draft draft;
    draft_start(&draft, (Label){report_keep(trace->report, path), NAN, FALSE});
    draft_add(trace, &draft, value_of_json(trace->report, "value", json));
    if (draft.mark.count)
        draft_finish(trace, &draft, NULL);
}

static void read_rows(Trace *trace, const GArray *columns, size_t count)
{
    const Column *labels = NULL;
    for (guint i = columns->len; i > 0; i--)
        if (g_str_equal(g_array_index(columns, Column, i - 1).name, "x") &&
            !holds_numbers(g_array_index(columns, Column, i - 1).array))
            labels = &g_array_index(columns, Column, i - 1);
    g_autoptr(Details) details = details_new(trace);
    Draft draft;
    for (size_t row = 0; row < count && !report_is_full(trace->report); row++) {
        draft_start(&draft, labels ? label_of_json(trace->report, json_array_get(labels->array, row))
                                   : (Label){"", NAN, FALSE});
        for (guint i = 0; i < columns->len; i++) {
            const Column *column = &g_array_index(columns, Column, i);
            if (column != labels)
                draft_add(trace, &draft,
                          value_of_json(trace->report, column->name, json_array_get(column->array, row)));
        }
        details_add(details, &draft, row);
        if (draft.mark.count)
            draft_finish(trace, &draft, NULL);
    }
}

void read_arrays(Trace *trace)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    find_columns(trace, columns, "", trace->json, 0);
    g_array_sort(columns, order_columns);
    size_t count = 0;
    for (guint i = 0; i < columns->len; i++)
        count = MAX(count, json_array_size(g_array_index(columns, Column, i).array));
    if (json_text(trace->json, "source") || columns->len == MOST_ARRAYS)
        report_add_unread(trace->report, columns->len ? "all past a trace's first 256 arrays" : "an image",
                          json_text_or(trace->json, "source", ""));
    for (guint i = columns->len; i > 0; i--) {
        Column column = g_array_index(columns, Column, i - 1);
        if (json_array_size(column.array) < count || json_is_array(json_array_get(column.array, 0))) {
            read_apart(trace, column.name, column.array, 0);
            g_array_remove_index(columns, i - 1);
        }
    }
    read_rows(trace, columns, count);
}
