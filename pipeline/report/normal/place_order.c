/* Place order: sorts the regions and the markers of a map.
 *
 * Sound because each stands where its location says. Those in one place keep their order. It stops at lines,
 * and at markers that differ in their look and could hide each other: where they fall depends on the
 * projection. */
#include "report/normal/normal.h"

#include "report/normal/marker_layers.h"

void normal_place_order(Chart *chart, json_t *trace)
{
    const char *key = json_object_get(trace, "locations") ? "locations" : "lat";
    g_autoptr(Points) points = points_new(trace, key);
    g_autoptr(GPtrArray) looks = points ? marker_looks(chart, points) : NULL;
    gboolean has_regions = g_str_has_prefix(trace_type(trace), "choropleth");
    if (points && !looks->len && (has_regions || draws_points_alone(chart, trace)) &&
        !legend_shows_first(chart, points))
        points_sort(points,
                    (const json_t *[]){json_object_get(trace, key), json_object_get(trace, "lon"), NULL});
}
