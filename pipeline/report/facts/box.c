/* Boxes and violins, from raw rows or from quartiles that were worked out beforehand. */
#include <string.h>

#include "report/facts/trace.h"

typedef struct {
    Label label;
    GArray *samples; /* of double */
} Box;

/* By Plotly's method. */
static double quantile(const GArray *sorted, double share)
{
    double place = CLAMP(share * sorted->len - 0.5, 0, sorted->len - 1);
    double below = g_array_index(sorted, double, (guint)floor(place));
    return below + (place - floor(place)) * (g_array_index(sorted, double, (guint)ceil(place)) - below);
}

static void read_box(Trace *trace, const Box *box)
{
    const json_t *points =
        json_object_get(trace->json, g_str_equal(trace->type, "violin") ? "points" : "boxpoints");
    gboolean all_points = g_strcmp0(json_string_value(points), "all") == 0;
    g_array_sort(box->samples, order_numbers);
    double q1 = quantile(box->samples, 0.25), q3 = quantile(box->samples, 0.75), lowest = q1, highest = q3,
           mean = 0;
    /* Without points, the whiskers reach the extremes. */
    double reach = json_is_false(points) ? INFINITY : 1.5 * (q3 - q1);
    mark_start(trace, box->label);
    for (guint i = 0; i < box->samples->len; i++) {
        double sample = g_array_index(box->samples, double, i);
        gboolean outlier = sample < q1 - reach || sample > q3 + reach;
        if (outlier || all_points)
            mark_add(trace, "value", value_of_number(sample));
        lowest = outlier ? lowest : MIN(lowest, sample);
        highest = outlier ? highest : MAX(highest, sample);
        mean += sample / box->samples->len;
    }
    mark_add(trace, "median", value_of_number(quantile(box->samples, 0.5)));
    mark_add(trace, "q1", value_of_number(q1));
    mark_add(trace, "q3", value_of_number(q3));
    mark_add(trace, "lower whisker", value_of_number(lowest));
    mark_add(trace, "upper whisker", value_of_number(highest));
    if (json_flag(trace->json, "boxmean") || json_text(trace->json, "boxmean") ||
        json_is_true(json_at(trace->json, "meanline.visible")))
        mark_add(trace, "mean", value_of_number(mean));
}

/* A trace with no positions is one box, under its name. */
static Label box_label(const Trace *trace, const Axis *axis, size_t row)
{
    if (axis->array)
        return axis_label(axis, row);
    return *axis->first.text && !g_str_equal(axis->first.text, "0") ? axis->first
                                                                    : label_of_words(trace->page->key.series);
}

static void read_rows(Trace *trace, const Axis *axis, const json_t *numbers)
{
    g_autoptr(GPtrArray) boxes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < json_array_size(numbers) && trace->page->budget > 0; row++) {
        double sample = number_of_json(json_array_get(numbers, row));
        Label label = box_label(trace, axis, row);
        if (!page_spend(trace->page, strlen(label.text)) || isnan(sample) ||
            g_str_equal(label.text, LABEL_MISSING))
            continue;
        Box *box = g_hash_table_lookup(by_label, label.text);
        if (!box) {
            box = g_memdup2(&(Box){label, g_array_new(FALSE, FALSE, sizeof(double))}, sizeof(Box));
            g_ptr_array_add(boxes, box);
            g_hash_table_insert(by_label, (gpointer)label.text, box);
        }
        g_array_append_val(box->samples, sample);
    }
    for (guint i = 0; i < boxes->len; i++) {
        read_box(trace, boxes->pdata[i]);
        g_array_unref(((Box *)boxes->pdata[i])->samples);
    }
}

void read_boxes(Trace *trace)
{
    /* Each row has a measure's name, its key in the trace, and the key to use if that one is missing. */
    static const char *const PARTS[][3] = {{"median", "median", ""},
                                           {"q1", "q1", ""},
                                           {"q3", "q3", ""},
                                           {"lower whisker", "lowerfence", "q1"},
                                           {"upper whisker", "upperfence", "q3"},
                                           {"mean", "mean", ""},
                                           {"sd", "sd", ""}};
    const json_t *quartiles = trace_array(trace, "q1"), *x = trace_array(trace, "x"),
                 *y = trace_array(trace, "y");
    gboolean sideways = json_text(trace->json, "orientation") ? trace_says(trace, "orientation", "h")
                        : quartiles                           ? y && !json_is_array(json_array_get(y, 0))
                                                              : !y;
    g_auto(Axis) axis = axis_open(trace, sideways ? "y" : "x");
    if (!quartiles)
        read_rows(trace, &axis, sideways ? x : y);
    for (size_t row = 0; row < json_array_size(quartiles) && trace->page->budget > 0; row++) {
        mark_start(trace,
                   json_array_size(quartiles) == 1 ? box_label(trace, &axis, row) : axis_label(&axis, row));
        for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
            const char *key = PARTS[i][trace_array(trace, PARTS[i][1]) ? 1 : 2];
            mark_add(trace, PARTS[i][0], value_of_json(trace->page, trace_item(trace, key, row)));
        }
    }
}
