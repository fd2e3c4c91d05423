/* The numbers in a report's charts and tables, a series or column at a time, each with what became of it on
 * altered inputs. */
#pragma once

#include "report/facts/reading.h"

typedef struct {
    double value; /* without its sign; never 0 */
    const char *label;
    const Fact *fact;
    gboolean still; /* the altered report has this value under this label */
} Point;

typedef struct ShownSeries {
    const Fact *first;
    const char *name;                  /* empty where one-point series have been gathered into one */
    GArray *points;                    /* of Point, by value */
    GHashTable *by_label;              /* a Point for each label */
    const struct ShownSeries *altered; /* the same series in the altered report, or NULL */
    gboolean still;                    /* `altered` exists, and has no value that this series lacks */
    guint still_points;
    gboolean paired; /* in the altered report: an original series has been paired with this one */
    gboolean reported;
} ShownSeries;

/* An array of ShownSeries, in which those of one figure are adjacent. `reading` must outlive it. */
GPtrArray *shown_list(const Reading *reading);

/* Pairs each original series with the same series in the altered report, and marks what stays the same. */
void shown_pair(const GPtrArray *original, const GPtrArray *altered);

gboolean shown_holds(const ShownSeries *series, double value);

static inline Point *shown_point(const ShownSeries *series, guint index)
{
    return &g_array_index(series->points, Point, index);
}

/* For people, as fact_place(). */
char *shown_place(const ShownSeries *series);
