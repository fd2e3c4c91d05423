/* Counted rows: a histogram or a pie of raw rows becomes the same one from a row for each label.
 *
 * Sound because plotly.js adds up the rows of a bin or a slice, whether each counts once or brings its count,
 * and likewise takes their least or greatest. A histogram stops where plotly.js chooses bins by how many rows
 * there are: it needs a category axis, or bins that are given, or whole numbers and a given size or number of
 * bins. An average also needs a bin for each label. A pie stops where the rows of one slice differ in
 * anything but their value. */
#include "report/normal/normal.h"

#include <math.h>

#include "report/document/typed_array.h"
#include "report/normal/points.h"

static gboolean all_whole(const Axis *axis)
{
    for (guint i = 0; i < axis->traces->len; i++) {
        size_t j;
        const json_t *value;
        json_array_foreach (json_object_get(axis->traces->pdata[i], axis->letter), j, value)
            if (json_number_value(value) != floor(json_number_value(value)))
                return FALSE;
    }
    return axis->kind == AXIS_NUMBER;
}

static gboolean bins_ignore_counts(const Chart *chart, const json_t *trace, const Axis *axis)
{
    gboolean x = *axis->letter == 'x';
    gboolean sized = trace_attribute(chart, trace, x ? "xbins.size" : "ybins.size") != NULL;
    gboolean numbered = json_number_value(trace_attribute(chart, trace, x ? "nbinsx" : "nbinsy")) >= 1;
    if (!axis->kind || trace_attribute(chart, trace, x ? "autobinx" : "autobiny") == json_true())
        return FALSE;
    return axis->kind == AXIS_CATEGORY || ((sized || numbered) && all_whole(axis)) ||
           (sized && trace_attribute(chart, trace, x ? "xbins.start" : "ybins.start"));
}

static gboolean slices_look_alike(const Points *points, guint a, guint b)
{
    for (guint path = 0; path < points->paths->len; path++) {
        const json_t *array =
            word_in(points->paths->pdata[path], "labels values") ? NULL : points_array(points, path);
        if (array && !json_equal(json_array_get(array, a), json_array_get(array, b)))
            return FALSE;
    }
    return TRUE;
}

/* The rows that have one label, or in two dimensions one pair of them. */
typedef struct {
    const json_t *labels[2];
    guint first; /* of the rows */
    double count, sum, least, most;
} Group;

static guint hash_label(const json_t *label)
{
    return json_is_string(label) ? g_str_hash(json_string_value(label))
                                 : number_hash(json_number_value(label));
}

static guint hash_group(gconstpointer data)
{
    const Group *group = data;
    return hash_label(group->labels[0]) * 31 + (group->labels[1] ? hash_label(group->labels[1]) : 0);
}

static gboolean same_group(gconstpointer left, gconstpointer right)
{
    const Group *a = left, *b = right;
    return json_equal(a->labels[0], b->labels[0]) &&
           (!a->labels[1] || json_equal(a->labels[1], b->labels[1]));
}

static json_t *group_value(const Group *group, const char *function)
{
    return number_value(g_str_equal(function, "sum")   ? group->sum
                        : g_str_equal(function, "avg") ? group->sum / group->count
                        : g_str_equal(function, "min") ? group->least
                                                       : group->most);
}

/* Keeps the first row of each group, with the `function` of the group's weights under `key`. Where the trace
 * has no such array, each row weighs 1. `second` may be NULL. */
static void count_rows(Points *points, const json_t *first, const json_t *second, const char *key,
                       const char *function)
{
    const json_t *weights = json_object_get(points->trace, key);
    gboolean is_pie = g_str_equal(trace_type(points->trace), "pie");
    g_autoptr(GHashTable) by_labels = g_hash_table_new(hash_group, same_group);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < points->count; i++) {
        Group row = {{json_array_get(first, i), json_array_get(second, i)}, i, .least = NAN, .most = NAN};
        const json_t *given = json_array_get(weights, i);
        double weight = weights ? json_number_value(given) : 1;
        gboolean unlabelled = json_is_null(row.labels[0]) || json_is_null(row.labels[1]);
        if (is_pie ? weight <= 0 : weights && !json_is_number(given) && !json_is_null(given))
            return;
        /* In two dimensions, a row's other label can still stretch its axis. */
        if (unlabelled && !second)
            continue;
        Group *group = g_hash_table_lookup(by_labels, &row);
        if (group && is_pie && !slices_look_alike(points, group->first, i))
            return;
        if (!group) {
            g_ptr_array_add(groups, group = g_memdup2(&row, sizeof row));
            g_hash_table_add(by_labels, group);
        }
        if (json_is_null(given))
            continue;
        group->count++;
        group->sum += weight;
        group->least = fmin(group->least, weight);
        group->most = fmax(group->most, weight);
    }
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    json_t *values = json_array();
    for (guint i = 0; i < groups->len; i++) {
        g_array_append_val(kept, ((Group *)groups->pdata[i])->first);
        json_array_append_new(values, group_value(groups->pdata[i], function));
    }
    points_keep(points, kept);
    json_object_set_new(points->trace, key, values);
}

/* Traces can share their bins, so any of the figure's may widen them. */
static gboolean has_a_bin_for_each_label(const Chart *chart, const Axis *axis)
{
    gboolean x = *axis->letter == 'x';
    for (size_t i = 0; i < json_array_size(chart->figure->traces); i++) {
        const json_t *trace = json_array_get(chart->figure->traces, i);
        if (trace_attribute(chart, trace, x ? "xbins" : "ybins") ||
            trace_attribute(chart, trace, x ? "nbinsx" : "nbinsy"))
            return FALSE;
    }
    return axis->kind == AXIS_CATEGORY;
}

static gboolean can_count(const Chart *chart, const json_t *trace, const Axis *axis, const char *function)
{
    return json_is_array(json_object_get(trace, axis->letter)) &&
           (g_str_equal(function, "avg") ? has_a_bin_for_each_label(chart, axis)
                                         : bins_ignore_counts(chart, trace, axis));
}

void normal_counted_histogram(Chart *chart, json_t *trace)
{
    gboolean flat = g_str_equal(trace_type(trace), "histogram");
    const Axis *axis = trace_axis(chart, trace, flat ? trace_position_letter(chart, trace) : "x");
    const char *key = flat ? other_letter(axis->letter) : "z",
               *function = trace_text(chart, trace, "histfunc", "count");
    g_autoptr(Points) points = points_new(trace, axis->letter);
    gboolean raw = !json_object_get(trace, key);
    if (!points || !points_have_only(points, "x y z") ||
        !word_in(function, raw ? "count" : "sum avg min max") || !can_count(chart, trace, axis, function) ||
        !(flat || can_count(chart, trace, trace_axis(chart, trace, "y"), function)))
        return;
    count_rows(points, json_object_get(trace, axis->letter), flat ? NULL : json_object_get(trace, "y"), key,
               raw ? "sum" : function);
    if (raw)
        json_object_set_new(trace, "histfunc", json_string("sum"));
    if (flat)
        json_object_set_new(trace, "orientation", json_string(*axis->letter == 'x' ? "v" : "h"));
}

/* A slice's customdata is a list of its rows' own, of which only the first is sure to be there. */
static gboolean shows_later_rows(const Chart *chart, const json_t *trace, const char *template)
{
    return g_regex_match_simple("%{customdata(?!\\[0\\])|\\?", trace_text(chart, trace, template, ""), 0,
                                0) &&
           json_object_get(trace, "customdata");
}

void normal_counted_pie(Chart *chart, json_t *trace)
{
    g_autoptr(Points) points = points_new(trace, "labels");
    if (points && slices_have_names(trace) && !shows_later_rows(chart, trace, "hovertemplate") &&
        !shows_later_rows(chart, trace, "texttemplate"))
        count_rows(points, json_object_get(trace, "labels"), NULL, "values", "sum");
}
