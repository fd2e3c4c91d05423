/* One Plotly trace being read, a mark at a time. A mark is a bar, point, slice, cell or box. */
#pragma once

#include "report/facts/page.h"

/* Joins the row and the column in a cell's label. */
#define LABEL_CROSS " × "

enum {
    MOST_DETAILS = 64
};

/* An array with a further value for each mark: its size, say, or its hover text. */
typedef struct {
    const char *name;
    const json_t *array;
    size_t item; /* the place in each mark's own list, if it has one */
    gboolean is_text;
} Detail;

typedef struct {
    Page *page;
    const json_t *json, *layout;
    const json_t *siblings; /* all the traces of its frame */
    size_t index;
    const char *type;
    GHashTable *shared_bins; /* the frame's, by group */
    gboolean is_grid;
    double total; /* of a pie; else 0 */
    Detail details[MOST_DETAILS];
    guint detail_count;

    /* The latest mark. */
    Label label;
    guint first; /* the index of its first fact */
    gboolean named;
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
void read_indicator(Trace *trace);
void read_cells(Trace *trace);  /* table */
void read_arrays(Trace *trace); /* any other: all its data arrays, row by row */

void mark_start(Trace *trace, Label label);

/* Leaves out a value that is missing, and then returns FALSE. */
gboolean mark_add(Trace *trace, const char *measure, Value value);

/* If the mark has just one fact, a number, adds that to an earlier such mark with the same label and removes
 * the fact. `sums` is a hash table with string keys in which the function remembers the earlier marks. */
void mark_stack(Trace *trace, GHashTable *sums);

/* Finds the trace's details, and adds those of one mark. `column` is -1 except in a grid. */
void details_find(Trace *trace);
void details_add(Trace *trace, size_t row, gssize column);

/* The coordinates of a trace along one axis: from its array, else counted from x0 by dx. */
typedef struct {
    Page *page;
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

/* The layout's settings for the trace's 'x' or 'y' axis. */
const json_t *layout_axis(const json_t *layout, const json_t *trace, char direction);

/* A member by a path such as "marker.size". */
json_t *json_at(const json_t *object, const char *path);
const char *title_of(const json_t *object);

/* The member at `path` if it is an array, else NULL; and one of its items. */
const json_t *trace_array(const Trace *trace, const char *path);
const json_t *trace_item(const Trace *trace, const char *path, size_t index);
gboolean trace_says(const Trace *trace, const char *path, const char *text);

/* A number, or text that spells one; else NAN. */
double number_of_json(const json_t *json);
Label label_of_json(Page *page, const json_t *json);
Value value_of_json(Page *page, const json_t *json);

static inline Label label_of_words(const char *text)
{
    return (Label){text, NAN, FALSE};
}

/* Whether the first item that is not null is a number. */
gboolean holds_numbers(const json_t *array);
