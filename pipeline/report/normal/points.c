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

gboolean slices_have_names(const json_t *pie)
{
    size_t i;
    const json_t *label;
    json_array_foreach (json_object_get(pie, "labels"), i, label)
        if (!json_is_number(label) && !json_string_length(label))
            return FALSE;
    return TRUE;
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

/* An entry as it is sorted: numbers come first, and what is neither a number nor a text comes next. */
typedef struct {
    double number;    /* infinite unless it is one */
    const char *text; /* or NULL */
} SortKey;

static SortKey sort_key(const json_t *entry)
{
    return json_is_number(entry) ? (SortKey){without_noise(json_number_value(entry)), NULL}
                                 : (SortKey){INFINITY, json_string_value(entry)};
}

static int order_keys(const SortKey *a, const SortKey *b)
{
    return a->text && b->text   ? strcmp(a->text, b->text)
           : a->text != b->text ? (a->text ? 1 : -1)
                                : (a->number > b->number) - (a->number < b->number);
}

int entries_order(const json_t *a, const json_t *b)
{
    SortKey first = sort_key(a), second = sort_key(b);
    return order_keys(&first, &second);
}

typedef struct {
    const SortKey *keys; /* `width` for each point */
    size_t width;
    guint *tied, *later; /* room for all the indexes in each */
} Sorting;

/* A stable quicksort. It sets ties aside at once, so raw rows, which repeat a few values, take few passes. */
static void sort_indexes(const Sorting *sorting, guint *indexes, size_t count)
{
    while (count > 1) {
        const SortKey *pivot = &sorting->keys[indexes[g_random_int() % count] * sorting->width];
        size_t earlier = 0, tied = 0, later = 0;
        for (size_t i = 0; i < count; i++) {
            guint index = indexes[i];
            int order = 0;
            for (size_t key = 0; key < sorting->width && !order; key++)
                order = order_keys(&sorting->keys[index * sorting->width + key], pivot + key);
            indexes[earlier] = sorting->tied[tied] = sorting->later[later] = index;
            earlier += order < 0;
            tied += order == 0;
            later += order > 0;
        }
        memcpy(indexes + earlier, sorting->tied, tied * sizeof *indexes);
        memcpy(indexes + earlier + tied, sorting->later, later * sizeof *indexes);
        sort_indexes(sorting, indexes, earlier);
        indexes += earlier + tied;
        count = later;
    }
}

void points_sort(Points *points, const json_t *const *arrays)
{
    size_t width = 0, count = points->count;
    while (arrays[width])
        width++;
    g_autofree SortKey *keys = g_new(SortKey, count * width);
    g_autofree guint *tied = g_new(guint, count), *later = g_new(guint, count);
    g_autoptr(GArray) indexes = g_array_sized_new(FALSE, FALSE, sizeof(guint), (guint)count);
    for (guint i = 0; i < count; i++) {
        g_array_append_val(indexes, i);
        for (size_t key = 0; key < width; key++)
            keys[i * width + key] = sort_key(json_array_get(arrays[key], i));
    }
    sort_indexes(&(Sorting){keys, width, tied, later}, &g_array_index(indexes, guint, 0), count);
    points_keep(points, indexes);
}
