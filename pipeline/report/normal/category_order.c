/* The order of a category axis: writes it into the figure, as a list on the axis's first trace.
 *
 * This accepts nothing by itself. Categories stand in the order in which the points first name them, unless
 * the layout says otherwise, so that order is drawn. Once it is written down and compared, other forms may
 * sort the points. Labels that are numbers become text, which no tolerance reaches. */
#include "report/normal/normal.h"

#include "report/normal/points.h"

static json_t *as_label(json_t *value)
{
    return json_is_number(value) ? json_sprintf("%.17g", json_number_value(value)) : json_incref(value);
}

/* What a point adds to its category's total, or NULL if only plotly.js knows. */
static const json_t *share_of(const Chart *chart, const json_t *trace, const Axis *axis, size_t point,
                              const json_t *one)
{
    const json_t *length = json_array_get(json_object_get(trace, other_letter(axis->letter)), point);
    if (!g_str_equal(trace_position_letter(chart, trace), axis->letter) || chart_layout(chart, "barnorm") ||
        *trace_text(chart, trace, "histnorm", "") || trace_attribute(chart, trace, "cumulative"))
        return NULL;
    const char *function = trace_text(chart, trace, "histfunc", "count");
    gboolean counts = g_str_equal(trace_type(trace), "histogram") && g_str_equal(function, "count");
    gboolean sums = g_str_equal(trace_type(trace), "histogram") && g_str_equal(function, "sum");
    gboolean adds =
        json_is_number(length) ? sums || g_str_equal(trace_type(trace), "bar") : sums && json_is_null(length);
    return counts ? one : adds ? length : NULL;
}

/* Adds each label to `totals`, in the order of first mention. Returns whether the totals are known. */
static gboolean add_up(const Chart *chart, json_t *trace, const Axis *axis, gboolean by_total, json_t *totals)
{
    g_autoptr(json_t) one = json_real(1);
    g_autoptr(json_t) labels = json_array();
    size_t i;
    json_t *value;
    json_array_foreach (json_object_get(trace, axis->letter), i, value) {
        json_array_append_new(labels, as_label(value));
        const char *label = json_string_value(json_array_get(labels, i));
        const json_t *share = by_total ? share_of(chart, trace, axis, i, one) : NULL;
        by_total = share != NULL;
        if (label)
            json_object_set_new(totals, label,
                                json_real(json_double(totals, label) + json_number_value(share)));
    }
    if (json_array_size(labels))
        json_object_set(trace, axis->letter, labels);
    return by_total;
}

static int order_by_total(gconstpointer a, gconstpointer b, gpointer totals)
{
    return entries_order(json_object_get(totals, *(char *const *)a),
                         json_object_get(totals, *(char *const *)b));
}

static json_t *order_of(const Chart *chart, const Axis *axis)
{
    const json_t *given = axis_attribute(chart, axis->leader, "categoryarray");
    const char *rule = json_string_value(axis_attribute(chart, axis->leader, "categoryorder"));
    rule = rule ? rule : json_array_size(given) ? "array" : "trace";
    gboolean by_total = g_str_equal(rule, "total ascending") || g_str_equal(rule, "total descending");
    g_autoptr(json_t) totals = json_object();
    for (guint i = 0; i < axis->traces->len; i++) {
        json_t *trace = axis->traces->pdata[i];
        const json_t *visible = trace_attribute(chart, trace, "visible");
        /* A hidden trace names no category. Its own order is kept, for when it is shown. */
        if (visible && !json_is_true(visible))
            return NULL;
        by_total = add_up(chart, trace, axis, by_total, totals);
    }
    size_t i;
    json_t *item, *order = json_array();
    json_array_foreach (g_str_equal(rule, "array") ? given : NULL, i, item) {
        g_autoptr(json_t) label = as_label(item);
        if (json_is_string(label))
            json_object_del(totals, json_string_value(label));
    }
    if (g_str_equal(rule, "category ascending") || g_str_equal(rule, "category descending"))
        return order;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    const char *label;
    json_object_foreach (totals, label, item)
        g_ptr_array_add(labels, (gpointer)label);
    if (by_total)
        g_ptr_array_sort_with_data(labels, order_by_total, totals);
    for (i = 0; i < labels->len; i++)
        json_array_append_new(order, json_string(labels->pdata[i]));
    return order;
}

void normal_category_order(Chart *chart)
{
    size_t i;
    json_t *trace;
    json_array_foreach (chart->figure->traces, i, trace)
        for (const char *const *letter = (const char *const[]){"x", "y", NULL}; *letter; letter++) {
            Axis *axis = trace_axis(chart, trace, *letter);
            g_autofree char *key = g_strconcat(axis->leader, CATEGORY_ORDER, NULL);
            if (axis->kind != AXIS_CATEGORY || !is_cartesian(trace) ||
                json_object_get(axis->traces->pdata[0], key))
                continue;
            if (json_object_set_new(axis->traces->pdata[0], key, order_of(chart, axis)) != 0)
                axis->kind = AXIS_UNKNOWN;
        }
}
