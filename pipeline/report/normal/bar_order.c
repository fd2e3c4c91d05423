/* Bar order: sorts a trace's bars by their place.
 *
 * Sound because a bar stands where its value on the axis says, and category_order.c has kept the order of a
 * category axis. It stops at bars that share a place, which stack in their order and keep it, and at bars
 * whose given width or offset can make them cover each other. */
#include "report/normal/normal.h"

#include "report/normal/points.h"

static int order_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static gboolean may_overlap(const json_t *width, const Axis *axis, const json_t *places)
{
    if (!json_is_number(width) || axis->kind != AXIS_NUMBER)
        return width &&
               !(json_is_number(width) && axis->kind == AXIS_CATEGORY && json_number_value(width) <= 1);
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < json_array_size(places); i++)
        g_array_append_vals(sorted, &(double){json_number_value(json_array_get(places, i))}, 1);
    g_array_sort(sorted, order_doubles);
    for (guint i = 1; i < sorted->len; i++) {
        double gap = g_array_index(sorted, double, i) - g_array_index(sorted, double, i - 1);
        if (gap > 0 && gap * 1.0001 < json_number_value(width))
            return TRUE;
    }
    return FALSE;
}

void normal_bar_order(Chart *chart, json_t *trace)
{
    const Axis *axis = trace_axis(chart, trace, trace_position_letter(chart, trace));
    const json_t *places = json_object_get(trace, axis->letter);
    g_autoptr(Points) points = points_new(trace, other_letter(axis->letter));
    if (points && !legend_shows_first(chart, points) && json_is_array(places) && axis->kind &&
        trace_axis(chart, trace, other_letter(axis->letter))->kind &&
        !trace_attribute(chart, trace, "xperiod") && !trace_attribute(chart, trace, "yperiod") &&
        !may_overlap(trace_attribute(chart, trace, "width"), axis, places))
        points_sort(points, (const json_t *[]){places, NULL});
}
