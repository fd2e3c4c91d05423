/* The things that two pages show differently, and the three ways of finding them. Each way is tried only if
 * the one before it found none. */
#pragma once

#include "core/base/code.h"
#include "report/facts/reading.h"
#include "report/judge/verdict.h"

typedef struct {
    const char *kind;  /* "value", "missing", "extra", "highlight", "name" or "presentation" */
    const char *where; /* for people: `figure "Sales", series "east"` */
    const char *figure, *series, *label, *measure; /* each may be NULL */
    json_t *current, *candidate;                   /* NULL on a side that has nothing there */
    double unit;                                   /* of a printed number, its last place; else 0 */
} Contrast;

typedef struct {
    GArray *list; /* of Contrast, with those of one place together */
    GStringChunk *strings;
    Code code;
    const char *hint; /* NULL when pattern_find() should choose one */
    gboolean only_order;
} Contrasts;

/* Copies the strings, and takes the two values over. */
void contrasts_add(Contrasts *contrasts, Contrast contrast);

static inline const Contrast *contrast_at(const Contrasts *contrasts, guint index)
{
    return &g_array_index(contrasts->list, Contrast, index);
}

/* The values and labels of charts and tables. */
void contrast_values(Contrasts *contrasts, const Facts *current, const Facts *candidate, const Rules *rules);

/* The sentences, titles and annotations. */
void contrast_words(Contrasts *contrasts, const Reading *current, const Reading *candidate,
                    const Verdict *verdict);

/* The judge's own differences, by attribute or by line of the source. This is the last resort. */
void contrast_source(Contrasts *contrasts, const Verdict *verdict);

/* Looks for what the differences in the first figure have in common, and returns a hint about the usual
 * cause. Sets `name` to the pattern's name, or to NULL if there is no clear pattern. */
char *pattern_find(const Contrasts *contrasts, const char **name);
