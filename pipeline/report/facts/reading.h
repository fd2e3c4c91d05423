/* Reads reports into labelled values, as docs/facts.md describes. Any bytes can be read, in time that is
 * linear in their size. */
#pragma once

#include "core/facts/facts.h"
#include "report/document/document.h"
#include "report/facts/clock.h"

/* A visible piece of text without its markup: a title, an annotation, a paragraph, a card. */
typedef struct {
    const char *output, *text;
} Passage;

typedef struct {
    Facts *facts;
    GArray *passages;   /* of Passage. Table cells are not among them */
    guint charts;       /* Plotly and Vega-Lite figures */
    guint blank_charts; /* those of them that draw no value */

    gboolean keeps_rows; /* may be set before adding: a histogram or a box is then read as its raw rows */
    const Wording *wording;
    Clock clock;
} Reading;

/* `wording` is that of the recipe, and must outlive the reading. When it is NULL, no word is taken for data.
 * Text that shows `clock`, in Unix microseconds, is marked. */
Reading *reading_new(const Wording *wording, gint64 clock);

/* Adds one output. The document is not changed, and may be freed afterwards. */
void reading_add(Reading *reading, const char *output, const Document *document);

void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)
