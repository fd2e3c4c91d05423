/* Marker order: sorts the points of a scatter trace that draws no line and no fill.
 *
 * Sound because such a trace shows a set of points, except where one marker lies on another. So markers in
 * one place keep their order, since the hover shows one of them, and so do markers that can hide each other.
 */
#include "report/normal/normal.h"

#include "report/normal/marker_layers.h"

static gboolean draws_points_alone(const Chart *chart, const json_t *trace)
{
    if (!word_in(trace_text(chart, trace, "mode", "lines"), "markers text markers+text text+markers") ||
        !g_str_equal(trace_text(chart, trace, "fill", "none"), "none") ||
        trace_attribute(chart, trace, "stackgroup") || trace_attribute(chart, trace, "marker.maxdisplayed") ||
        trace_attribute(chart, trace, "marker.angleref") || trace_attribute(chart, trace, "xperiod") ||
        trace_attribute(chart, trace, "yperiod"))
        return FALSE;
    size_t i;
    json_t *other;
    /* A fill "to next" runs along this trace's points. */
    json_array_foreach (chart->figure->traces, i, other)
        if (g_str_has_prefix(trace_text(chart, other, "fill", ""), "tonext"))
            return FALSE;
    return TRUE;
}

void normal_marker_order(Chart *chart, json_t *trace)
{
    const json_t *x = json_object_get(trace, "x"), *y = json_object_get(trace, "y");
    if (!json_is_array(y) || !draws_points_alone(chart, trace) || !trace_axis(chart, trace, "x")->kind ||
        !trace_axis(chart, trace, "y")->kind)
        return;
    g_autoptr(Points) points = points_new(trace, "x");
    g_autoptr(json_t) layers = points ? marker_layers(chart, points) : NULL;
    if (layers)
        points_sort(points, (const json_t *[]){layers, x, y, NULL});
}
