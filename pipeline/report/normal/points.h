/* A trace's points: the arrays that hold one entry for each, and which must therefore move together. */
#pragma once

#include "report/normal/chart.h"

typedef struct {
    json_t *trace;
    size_t count;
    GPtrArray *paths; /* of each such array, as "marker.color" */
} Points;

/* NULL unless `key` is an array, and every other array in the trace is either known to be no point's or is as
 * long and known to be one for each. Also NULL if a label shows a point's index. */
Points *points_new(json_t *trace, const char *key);
void points_free(Points *points);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Points, points_free)

json_t *points_array(const Points *points, guint path);

/* Whether there are no arrays but those in a list that spaces divide. */
gboolean points_have_only(const Points *points, const char *paths);

/* Whether the trace has an entry in a legend, whose swatch takes a look from the first point. */
gboolean legend_shows_first(const Chart *chart, const Points *points);

/* Whether each slice of a pie has a label. plotly.js names one that has none by its index. */
gboolean slices_have_names(const json_t *pie);

/* Keeps the points with these indexes, in this order. */
void points_keep(Points *points, const GArray *indexes);

/* Sorts them by the entries of each array in turn. `arrays` ends in NULL. Points that tie keep their order.
 */
void points_sort(Points *points, const json_t *const *arrays);

/* The order of two entries, in which numbers that only float noise divides are equal. */
int entries_order(const json_t *a, const json_t *b);

/* A string or a number as the text by which plotly.js tells labels apart. NULL for anything else. */
char *entry_label(const json_t *entry);
