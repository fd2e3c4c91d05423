/* Counted rows: a histogram or a pie of raw rows becomes the same one from counts.
 *
 * Sound because plotly.js adds up the rows of a bin or a slice, whether each counts once or brings its count.
 * A histogram stops where plotly.js chooses bins by how many rows there are: it needs a category axis, or
 * bins that are given, or whole numbers and a given size or number of bins. A pie stops where the rows of one
 * slice differ in anything but their value. */
#include "report/normal/normal.h"

#include <math.h>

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

/* Keeps the first row of each label, with the sum of its rows' weights under `key`. Without `weights` each
 * is 1. */
static void count_rows(Points *points, const json_t *labels, const json_t *weights, const char *key,
                       gboolean (*may_merge)(const Points *, guint, guint))
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(json_t) sums = json_array();
    for (guint i = 0; i < points->count; i++) {
        const json_t *weight = json_array_get(weights, i);
        g_autofree char *name = entry_label(json_array_get(labels, i));
        if (!name || (weights && json_number_value(weight) <= 0))
            return;
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
        if (place && may_merge && !may_merge(points, g_array_index(kept, guint, place - 1), i))
            return;
        if (!place) {
            g_array_append_val(kept, i);
            json_array_append_new(sums, json_real(0));
            g_hash_table_insert(places, g_steal_pointer(&name), GUINT_TO_POINTER(place = kept->len));
        }
        json_t *sum = json_array_get(sums, place - 1);
        if (json_real_set(sum, json_real_value(sum) + (weights ? json_number_value(weight) : 1)) != 0)
            return;
    }
    points_keep(points, kept);
    json_object_set(points->trace, key, sums);
}

static void drop_missing(Points *points, const json_t *samples)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < points->count; i++)
        if (!json_is_null(json_array_get(samples, i)))
            g_array_append_val(kept, i);
    points_keep(points, kept);
}

void normal_counted_histogram(Chart *chart, json_t *trace)
{
    const Axis *axis = trace_axis(chart, trace, trace_position_letter(chart, trace));
    const char *counts = other_letter(axis->letter),
               *function = trace_text(chart, trace, "histfunc", "count");
    g_autoptr(Points) points = points_new(trace, axis->letter);
    gboolean raw = !json_object_get(trace, counts);
    if (!points || !points_have_only(points, "x y") || !g_str_equal(function, raw ? "count" : "sum") ||
        !bins_ignore_counts(chart, trace, axis))
        return;
    drop_missing(points, json_object_get(trace, axis->letter));
    count_rows(points, json_object_get(trace, axis->letter), json_object_get(trace, counts), counts, NULL);
    if (json_object_get(trace, counts)) {
        json_object_set_new(trace, "histfunc", json_string("sum"));
        json_object_set_new(trace, "orientation", json_string(*axis->letter == 'x' ? "v" : "h"));
    }
}

static gboolean look_alike(const Points *points, guint a, guint b)
{
    for (guint path = 0; path < points->paths->len; path++) {
        const json_t *array =
            word_in(points->paths->pdata[path], "labels values") ? NULL : points_array(points, path);
        if (array && !json_equal(json_array_get(array, a), json_array_get(array, b)))
            return FALSE;
    }
    return TRUE;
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
    if (points && !shows_later_rows(chart, trace, "hovertemplate") &&
        !shows_later_rows(chart, trace, "texttemplate"))
        count_rows(points, json_object_get(trace, "labels"), json_object_get(trace, "values"), "values",
                   look_alike);
}
