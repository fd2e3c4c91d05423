/* One trial's reports, flattened for the checks that need no matching. */
#pragma once

#include "core/facts/facts.h"

/* A visible piece of text without its markup: a title, an annotation, a paragraph, a card. */
typedef struct {
    char *output, *text;
} Passage;

typedef struct {
    /* Labels are in one spelling ("2013-01-05", "7"), a histogram is its bins and a box its quartiles. An
     * indicator's number and the position of a drawn line are FACT_CHART too. */
    Facts *facts;
    GArray *passages; /* of Passage. Table cells are not among them */
} Reading;

/* `reports` is an array of Report. Text that shows the `clock`, in Unix microseconds, is marked. */
Reading *reading_new(const GPtrArray *reports, gint64 clock);

void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)
