/* The most data on which the current version stays within the limits, so that there is a reference answer. */
#pragma once

#include "stages/fit/fit.h"

typedef struct {
    Data *data;        /* the whole tables if they fit, else a sample; NULL when none could be drawn */
    char *why;         /* why none could; NULL when the job has failed instead */
    gint64 whole_rows; /* the current version's rows on the whole tables; -1 when they were not all counted */
} Sample;

/* Thins only the largest tables that an oversized input reads, so that lookups keep all their rows. */
Sample sample_draw(Fit *fit, Side side);

void sample_clear(Sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)
