#include "report/normal/marker_layers.h"

#include <math.h>

enum {
    MAX_MARKERS = 5000,
    /* In pixels: plotly.js's default marker, and less than the plot area of its default figure. */
    DEFAULT_SIZE = 6,
    PLOT_WIDTH = 450,
    PLOT_HEIGHT = 230,
    MARGINS = 220,
};

/* Through a marker up to this opaque, a reader sees what lies under it. Bubbles are 0.7 by default. */
static const double SEE_THROUGH = 0.8;

typedef struct {
    double x, y, radius; /* in pixels; a place that is not known is NAN */
    double layer;
} Marker;

static double number_on(const Chart *chart, const Axis *axis, const json_t *value)
{
    json_t *categories = axis->categories;
    if (axis->kind == AXIS_CATEGORY && json_is_string(value)) {
        if (!json_object_get(categories, json_string_value(value)))
            json_object_set_new(categories, json_string_value(value),
                                json_real((double)json_object_size(categories)));
        return json_double(categories, json_string_value(value));
    }
    if (axis->kind == AXIS_DATE && json_is_string(value)) {
        g_autofree char *midnight = g_strdup_printf("%.10sT00:00:00Z", json_string_value(value));
        g_autoptr(GDateTime) day = g_date_time_new_from_iso8601(midnight, NULL);
        return day ? (double)g_date_time_to_unix(day) : NAN;
    }
    gboolean log = g_strcmp0(json_string_value(axis_attribute(chart, axis->name, "type")), "log") == 0;
    return !json_is_number(value) ? NAN : log ? log10(json_number_value(value)) : json_number_value(value);
}

static void measure_axis(const Chart *chart, Axis *axis)
{
    axis->categories = json_object();
    axis->lowest = INFINITY;
    axis->highest = -INFINITY;
    size_t i;
    const json_t *value;
    for (guint trace = 0; trace < axis->traces->len; trace++)
        json_array_foreach (json_object_get(axis->traces->pdata[trace], axis->letter), i, value) {
            double number = number_on(chart, axis, value);
            axis->lowest = isfinite(number) ? fmin(axis->lowest, number) : axis->lowest;
            axis->highest = isfinite(number) ? fmax(axis->highest, number) : axis->highest;
        }
}

/* Errs on the side of a crowded plot. */
static void place_on(Chart *chart, const json_t *trace, const char *letter, Marker *markers)
{
    Axis *axis = trace_axis(chart, trace, letter);
    if (!axis->categories)
        measure_axis(chart, axis);
    size_t i;
    const json_t *value, *range = axis_attribute(chart, axis->name, "range"),
                         *domain = axis_attribute(chart, axis->name, "domain");
    double span = fmax(axis->highest - axis->lowest, fabs(json_number_value(json_array_get(range, 1)) -
                                                          json_number_value(json_array_get(range, 0))));
    double given = json_number_value(chart_layout(chart, *letter == 'x' ? "width" : "height"));
    double pixels = given > 0 ? fmax(given - MARGINS, 1) : *letter == 'x' ? PLOT_WIDTH : PLOT_HEIGHT;
    pixels *=
        domain ? json_number_value(json_array_get(domain, 1)) - json_number_value(json_array_get(domain, 0))
               : 1;
    json_array_foreach (json_object_get(trace, letter), i, value) {
        double number = number_on(chart, axis, value);
        /* Which categories are neighbours is not known here, so they count as apart if a marker fits between
         * two. */
        if (axis->kind == AXIS_CATEGORY && pixels / (span + 1) < 2 * markers[i].radius)
            number = NAN;
        *(*letter == 'x' ? &markers[i].x : &markers[i].y) =
            span > 0 ? (number - axis->lowest) / span * pixels : 0;
    }
}

static void measure(const Chart *chart, const Points *points, Marker *markers)
{
    const json_t *size = trace_attribute(chart, points->trace, "marker.size");
    double scale = json_number_value(trace_attribute(chart, points->trace, "marker.sizeref"));
    double least = json_number_value(trace_attribute(chart, points->trace, "marker.sizemin"));
    gboolean by_area = g_str_equal(trace_text(chart, points->trace, "marker.sizemode", ""), "area");
    for (size_t i = 0; i < points->count; i++) {
        double scaled = json_number_value(json_array_get(size, i)) / 2 / (scale > 0 ? scale : 1);
        markers[i].radius = json_is_array(size) ? fmax(by_area ? sqrt(scaled) : scaled, least)
                                                : (size ? json_number_value(size) : DEFAULT_SIZE) / 2;
    }
}

static gboolean is_opaque(const Chart *chart, const json_t *trace)
{
    const json_t *opacity = trace_attribute(chart, trace, "marker.opacity");
    if (!opacity)
        return !json_is_array(trace_attribute(chart, trace, "marker.size"));
    return !json_is_number(opacity) || json_number_value(opacity) > SEE_THROUGH;
}

static gboolean look_different(const GPtrArray *looks, size_t a, size_t b)
{
    for (guint i = 0; i < looks->len; i++)
        if (entries_order(json_array_get(looks->pdata[i], a), json_array_get(looks->pdata[i], b)))
            return TRUE;
    return FALSE;
}

/* An opaque marker hides what it touches. One that is not changes the colour of any whose centre it covers.
 */
static gboolean can_hide(const Marker *a, const Marker *b, gboolean opaque)
{
    double across = isnan(a->x - b->x) ? 0 : a->x - b->x, up = isnan(a->y - b->y) ? 0 : a->y - b->y;
    double reach = opaque ? a->radius + b->radius : fmax(a->radius, b->radius);
    return across * across + up * up <= reach * reach;
}

GPtrArray *marker_looks(const Chart *chart, const Points *points)
{
    gboolean opaque = is_opaque(chart, points->trace);
    GPtrArray *looks = g_ptr_array_new();
    for (guint i = 0; i < points->paths->len; i++)
        if (g_str_has_prefix(points->paths->pdata[i], "marker.") &&
            (opaque || !g_str_equal(points->paths->pdata[i], "marker.size")))
            g_ptr_array_add(looks, points_array(points, i));
    return looks;
}

json_t *marker_layers(Chart *chart, const Points *points)
{
    gboolean opaque = is_opaque(chart, points->trace);
    g_autoptr(GPtrArray) looks = marker_looks(chart, points);
    if (!looks->len)
        return json_array();
    if (points->count > MAX_MARKERS)
        return NULL;
    g_autofree Marker *markers = g_new0(Marker, points->count);
    measure(chart, points, markers);
    place_on(chart, points->trace, "x", markers);
    place_on(chart, points->trace, "y", markers);
    json_t *layers = json_array();
    for (size_t i = 0; i < points->count; i++) {
        for (size_t j = 0; j < i; j++)
            if (markers[j].layer >= markers[i].layer && can_hide(&markers[i], &markers[j], opaque) &&
                (look_different(looks, i, j) ||
                 (markers[i].x == markers[j].x && markers[i].y == markers[j].y)))
                markers[i].layer = markers[j].layer + 1;
        json_array_append_new(layers, json_real(markers[i].layer));
    }
    return layers;
}
