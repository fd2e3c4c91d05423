/* One trace being read into a series, and the readers of each family of traces. */
#pragma once

#include "stages/compare/plotly/layout.h"

typedef struct {
    Report *report;
    const json_t *json, *layout;
    const json_t *siblings; /* all the traces of its frame */
    size_t index;
    const char *type;
    Block *block;
    Series *series;
    GHashTable *shared_bins; /* the frame's, by group */
} Trace;

void read_points(Trace *trace);    /* scatter, line, area, polar */
void read_bars(Trace *trace);      /* bar, funnel, waterfall, timeline */
void read_map(Trace *trace);       /* choropleths, and points by place or by coordinates */
void read_grid(Trace *trace);      /* heatmap, contour, surface */
void read_histogram(Trace *trace); /* in one or two dimensions */
void read_boxes(Trace *trace);     /* box, violin, strip */
void read_slices(Trace *trace);    /* pie, funnelarea */
void read_tree(Trace *trace);      /* treemap, sunburst, icicle */
void read_flows(Trace *trace);     /* sankey */
void read_paths(Trace *trace);     /* parallel categories */
void read_indicator(Trace *trace);
void read_cells(Trace *trace);  /* table */
void read_arrays(Trace *trace); /* any other: all its data arrays, row by row */

enum {
    DRAFT_VALUES = 64
};

/* A mark being put together. */
typedef struct {
    Mark mark;
    Value values[DRAFT_VALUES];
} Draft;

void draft_start(Draft *draft, Label label);

/* Leaves out a value that is missing. */
void draft_add(Trace *trace, Draft *draft, Value value);

/* Adds the mark to the series. If `sums` is not NULL, a string table of the trace's own, then a mark with a
 * lone number is added onto an earlier one that has its label and style. */
void draft_finish(Trace *trace, Draft *draft, GHashTable *sums);
GHashTable *sums_new(void);

/* The member at `path` if it is an array, else NULL. */
const json_t *trace_array(const Trace *trace, const char *path);
gboolean trace_says(const Trace *trace, const char *key, const char *text);

/* The coordinates of a trace along one axis: from its array, else counted from x0 by dx. */
typedef struct {
    Report *report;
    const json_t *array;
    Label first;
    double step;
    gboolean dated;
    GHashTable *ticks; /* tick text by label, if every point has some */
} Axis;

Axis axis_open(const Trace *trace, const char *key);
void axis_close(Axis *axis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Axis, axis_close)
Label axis_label(const Axis *axis, size_t index);

/* A number, or text that spells one; else NAN. */
double number_of_json(const json_t *json);
Label label_of_json(Report *report, const json_t *json);
Value value_of_json(Report *report, const char *name, const json_t *json);

/* Whether the first item that is not null is a number. */
gboolean holds_numbers(const json_t *array);

/* Items that are no numbers count as 0. */
double sum_of(const json_t *array);

/* Two labels as one. */
Label label_join(Report *report, const char *first, const char *separator, const char *second);

/* Adds Plotly text, which may be NULL, as a sentence. */
void add_marked_up(Report *report, const char *text, gboolean numbers_only);
