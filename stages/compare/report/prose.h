/* Splits text into its author's wording and the values that it states. */
#pragma once

#include "stages/compare/report/value.h"
#include "stages/compare/report/wording.h"

typedef struct {
    GStringChunk *strings; /* keeps the values' strings */
    const Wording *wording;
    GHashTable *labels; /* the labels to look out for, or NULL */
} Prose;

/* Appends a Value for each number, date, time, label and run of words from the data. Each is named by the
 * wording since the one before, and is optional if the source holds it too. Returns the text with "{}" for
 * each. */
char *prose_split(const Prose *prose, const char *text, GArray *values);
