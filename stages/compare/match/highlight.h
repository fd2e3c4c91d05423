/* Colours are style, but which marks look alike is a fact: the red bar among grey ones, the points of one
 * group. */
#pragma once

#include "stages/compare/match/marks.h"

typedef enum {
    LOOKS_OF_MARKS,
    LOOKS_OF_SERIES, /* the marks came from several series, each a group of its own */
    LOOKS_OF_NAMED,  /* a legend or a label tells them apart, so only one that stands out counts */
} Looks;

/* `pairs` is an array of MarkPair, whose marks lie in drawing order in an array for each side. */
void highlights_compare(Comparison *comparison, const GArray *pairs, Looks looks);
