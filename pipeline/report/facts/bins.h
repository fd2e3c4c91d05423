/* A histogram's bins, chosen as plotly.js chooses them. Dates are in milliseconds. */
#pragma once

#include "report/facts/spelling.h"

typedef struct {
    double start, end; /* `end` may be infinite */
    double size;       /* in months if `monthly` */
    gboolean dated, monthly;
} Bins;

/* Fills in what `wanted` leaves open (a size of 0, a start or an end of NAN) to suit the observations, which
 * it sorts. `count` is nbinsx, or 0. */
Bins bins_choose(Bins wanted, GArray *observations, double count, gboolean two_dimensions);

/* The number of the bin that holds a position; -1 for none. */
gint64 bins_find(const Bins *bins, double position);

double bins_edge(const Bins *bins, gint64 bin);

/* "0 to 5", at the bin's middle. */
Label bins_label(const Bins *bins, GStringChunk *strings, gint64 bin);
