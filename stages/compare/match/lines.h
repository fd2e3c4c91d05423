/* Decides which of the candidate's sentences stands for which of the current version's. */
#pragma once

#include "stages/compare/report/report.h"

typedef struct Line {
    const Sentence *sentence, *before, *after; /* its neighbours may be NULL */
    struct Line *partner;                      /* may stay NULL */
    GStrv words;
} Line;

/* An array of Line. */
GArray *lines_new(const Report *report);
void lines_pair(GArray *current, GArray *candidate);

static inline Line *line_at(const GArray *lines, guint index)
{
    return &g_array_index(lines, Line, index);
}
