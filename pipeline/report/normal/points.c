#include "report/normal/points.h"

#include <math.h>
#include <string.h>

#define PER_POINT                                                                                            \
    "x y z r theta lat lon locations labels parents ids values text hovertext customdata base width pull "   \
    "color colors "                                                                                          \
    "size symbol opacity angle shape array arrayminus textposition bgcolor"
#define NOT_PER_POINT "colorscale colorbar domain meta"

/* A label's template can show a point's index, or another point's entry. */
static gboolean shows_order(const char *template)
{
    return g_regex_match_simple("%{(point|i[:}]|index|(fullD|d)ata\\.(?!name}))", template, 0, 0);
}

static gboolean find_arrays(Points *points, json_t *object, const char *prefix)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (json_is_string(value) && g_str_has_suffix(key, "template") &&
            shows_order(json_string_value(value)))
            return FALSE;
        if (word_in(key, NOT_PER_POINT) || g_str_has_suffix(key, CATEGORY_ORDER) ||
            !(json_is_array(value) || json_is_object(value)))
            continue;
        g_autofree char *path = g_strconcat(prefix, key, json_is_object(value) ? "." : NULL, NULL);
        if (strchr(key, '.') ||
            (json_is_object(value) ? !find_arrays(points, value, path)
                                   : !word_in(key, PER_POINT) || json_array_size(value) != points->count))
            return FALSE;
        if (json_is_array(value))
            g_ptr_array_add(points->paths, g_steal_pointer(&path));
    }
    return TRUE;
}

Points *points_new(json_t *trace, const char *key)
{
    g_autoptr(Points) points = g_new(Points, 1);
    *points =
        (Points){trace, json_array_size(json_object_get(trace, key)), g_ptr_array_new_with_free_func(g_free)};
    return points->count && find_arrays(points, trace, "") ? g_steal_pointer(&points) : NULL;
}

void points_free(Points *points)
{
    g_ptr_array_unref(points->paths);
    g_free(points);
}

json_t *points_array(const Points *points, guint path)
{
    json_t *value = points->trace;
    g_auto(GStrv) keys = g_strsplit(points->paths->pdata[path], ".", -1);
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    return value;
}

gboolean points_have_only(const Points *points, const char *paths)
{
    for (guint i = 0; i < points->paths->len; i++)
        if (!word_in(points->paths->pdata[i], paths))
            return FALSE;
    return TRUE;
}

gboolean legend_shows_first(const Chart *chart, const Points *points)
{
    const json_t *listed = trace_attribute(chart, points->trace, "showlegend"),
                 *legend = chart_layout(chart, "showlegend");
    if (json_is_false(listed) || json_is_false(legend) ||
        (!listed && !legend && json_array_size(chart->figure->traces) == 1))
        return FALSE;
    for (guint i = 0; i < points->paths->len; i++)
        if (g_str_has_prefix(points->paths->pdata[i], "marker.") &&
            !g_str_equal(points->paths->pdata[i], "marker.size"))
            return TRUE;
    return FALSE;
}

char *entry_label(const json_t *entry)
{
    return json_is_number(entry) ? g_strdup_printf("%.17g", json_number_value(entry))
                                 : g_strdup(json_string_value(entry));
}

/* A script may give one array or one marker to several traces, so each object on the way is replaced by a
 * copy. */
static void replace(json_t *object, const char *path, json_t *array)
{
    size_t length = strcspn(path, ".");
    json_t *value = path[length] ? json_copy(json_object_getn(object, path, length)) : array;
    if (path[length])
        replace(value, path + length + 1, array);
    json_object_setn_new(object, path, length, value);
}

void points_keep(Points *points, const GArray *indexes)
{
    for (guint path = 0; path < points->paths->len; path++) {
        json_t *all = points_array(points, path), *kept = json_array();
        for (guint i = 0; i < indexes->len; i++)
            json_array_append(kept, json_array_get(all, g_array_index(indexes, guint, i)));
        replace(points->trace, points->paths->pdata[path], kept);
    }
    points->count = indexes->len;
}

/* Rounded to about 11 digits, unless it is whole. */
static double without_noise(double number)
{
    int exponent;
    double fraction = frexp(number, &exponent);
    return number == floor(number) ? number : ldexp(round(ldexp(fraction, 36)), exponent - 36);
}

int entries_order(const json_t *a, const json_t *b)
{
    if (!json_is_number(a) || !json_is_number(b))
        return json_is_number(a) != json_is_number(b) ? json_is_number(b) - json_is_number(a)
                                                      : g_strcmp0(json_string_value(a), json_string_value(b));
    double first = json_number_value(a), second = json_number_value(b);
    if (fabs(first - second) < 1e-9 * fabs(first)) {
        first = without_noise(first);
        second = without_noise(second);
    }
    return (first > second) - (first < second);
}

static int order_indexes(gconstpointer a, gconstpointer b, gpointer keys)
{
    int order = 0;
    for (const json_t *const *key = keys; *key && !order; key++)
        order =
            entries_order(json_array_get(*key, *(const guint *)a), json_array_get(*key, *(const guint *)b));
    return order;
}

void points_sort(Points *points, const json_t *const *keys)
{
    g_autoptr(GArray) indexes = g_array_sized_new(FALSE, FALSE, sizeof(guint), (guint)points->count);
    for (guint i = 0; i < points->count; i++)
        g_array_append_val(indexes, i);
    g_array_sort_with_data(indexes, order_indexes, (gpointer)keys);
    points_keep(points, indexes);
}
