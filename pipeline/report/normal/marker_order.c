/* Marker order: sorts the points of a scatter trace that draws no line and no fill.
 *
 * Sound because such a trace shows a set of points, except where one marker lies on another. So markers in
 * one place keep their order, since the hover shows one of them, and so do markers that can hide each other.
 */
#include "report/normal/normal.h"

#include "report/normal/marker_layers.h"

void normal_marker_order(Chart *chart, json_t *trace)
{
    const json_t *x = json_object_get(trace, "x"), *y = json_object_get(trace, "y");
    if (!json_is_array(y) || !draws_points_alone(chart, trace) || !trace_axis(chart, trace, "x")->kind ||
        !trace_axis(chart, trace, "y")->kind)
        return;
    g_autoptr(Points) points = points_new(trace, "x");
    g_autoptr(json_t) layers = points ? marker_layers(chart, points) : NULL;
    if (!layers || legend_shows_first(chart, points))
        return;
    /* Under such a hover mode, markers that share one coordinate are in one place. */
    const char *hover = json_string_value(chart_layout(chart, "hovermode"));
    if (!hover || g_str_equal(hover, "closest"))
        points_sort(points, (const json_t *[]){layers, x, y, NULL});
    else if (!json_array_size(layers))
        points_sort(points, (const json_t *[]){*hover == 'y' ? y : x, NULL});
}
