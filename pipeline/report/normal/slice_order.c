/* Slice order: sorts a pie's slices, and the tiles under each parent of a tree, by their values.
 *
 * Sound because plotly.js does just that before it draws or colours them. It stops at `sort: false`, at a pie
 * whose labels repeat, and at a tree in which a parent's size is not its value. Equal ones are drawn in their
 * order, and keep it. */
#include "report/normal/normal.h"

#include "report/normal/points.h"

static gboolean all_numbers(const json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++)
        if (!json_is_number(json_array_get(values, i)))
            return FALSE;
    return TRUE;
}

/* How many different strings there are, or 0 if one of them is neither a string nor a number. */
static size_t count_different(const json_t *labels)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        char *label = entry_label(json_array_get(labels, i));
        if (!label)
            return 0;
        g_hash_table_add(seen, label);
    }
    return g_hash_table_size(seen);
}

void normal_slice_order(Chart *chart, json_t *trace)
{
    const json_t *values = json_object_get(trace, "values"), *parents = json_object_get(trace, "parents");
    g_autoptr(Points) points = points_new(trace, "labels");
    if (!points || !json_is_array(values) || !all_numbers(values) ||
        json_is_false(trace_attribute(chart, trace, "sort")))
        return;
    if (g_str_equal(trace_type(trace), "pie")) {
        if (slices_have_names(trace) && count_different(json_object_get(trace, "labels")) == points->count)
            points_sort(points, (const json_t *[]){values, NULL});
    } else if (g_str_equal(trace_text(chart, trace, "branchvalues", ""), "total")
                   ? count_different(parents) > 0
                   : count_different(parents) == 1) {
        points_sort(points, (const json_t *[]){parents, values, NULL});
    }
}
