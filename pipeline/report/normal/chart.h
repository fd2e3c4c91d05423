/* What the normal forms need to know of a Plotly figure: its attributes as the template completes them, and
 * the kind of each axis. */
#pragma once

#include "core/base/text.h"
#include "report/document/document.h"

typedef enum {
    AXIS_UNKNOWN, /* its values are mixed, so only plotly.js knows */
    AXIS_NUMBER,
    AXIS_DATE,
    AXIS_CATEGORY,
} AxisKind;

typedef struct {
    AxisKind kind;
    const char *letter; /* "x" or "y", which is also the traces' key for their values on it */
    char *name;         /* its key in the layout, as "xaxis2" */
    char *leader;       /* that of the axis which it matches, or its own */
    GPtrArray *traces;  /* those on any axis with that leader */
    json_t *categories; /* for marker_layers.c: a number for each, once it has measured the axis */
    double lowest, highest;
} Axis;

/* Ends the key under which category_order.c writes down an axis's order. */
#define CATEGORY_ORDER " categories"

typedef struct {
    const Figure *figure;
    GHashTable *axes;       /* by name, as they are asked for */
    gboolean fills_to_next; /* a trace is filled up to the points of the one before it */
} Chart;

Chart *chart_new(const Figure *figure);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

static inline const char *trace_type(const json_t *trace)
{
    return json_text_or(trace, "type", "scatter");
}

/* Whether its x and y are on the layout's axes, rather than in a 3-D scene or in a unit of its own. */
static inline gboolean is_cartesian(const json_t *trace)
{
    return word_in(trace_type(trace),
                   "scatter scattergl bar box violin histogram histogram2d histogram2dcontour heatmap "
                   "contour funnel waterfall ohlc candlestick");
}

/* Each finds a member by a path such as "marker.size", in the figure or else in its template. NULL if it is
 * unset. */
json_t *chart_layout(const Chart *chart, const char *path);
json_t *axis_attribute(const Chart *chart, const char *axis, const char *key);
json_t *trace_attribute(const Chart *chart, const json_t *trace, const char *path);

/* The same for text, with the value that plotly.js takes when it is unset. */
const char *trace_text(const Chart *chart, const json_t *trace, const char *path, const char *unset);

/* `id` is as a trace names it: "x", "y2". */
Axis *chart_axis(Chart *chart, const char *id);
Axis *trace_axis(Chart *chart, const json_t *trace, const char *letter);

/* Whether a scatter trace of any kind draws no line and no fill, so that each of its points stands alone. */
gboolean draws_points_alone(const Chart *chart, const json_t *trace);

/* "x" or "y": where a bar, a histogram or a box stands, and the other one. */
const char *trace_position_letter(const Chart *chart, const json_t *trace);
static inline const char *other_letter(const char *letter)
{
    return *letter == 'x' ? "y" : "x";
}
