/* Colours are style, but which marks look alike is a fact: the red bar among grey ones, the points of one
 * group. */
#pragma once

#include "stages/compare/match/marks.h"

enum {
    FEWEST_STRIPES = 4 /* marks that must alternate, to be taken for stripes */
};

typedef enum {
    LOOKS_OF_MARKS,
    LOOKS_OF_SERIES, /* the marks came from several series, each a group of its own */
    LOOKS_OF_NAMED,  /* a legend or a label tells them apart, so only one that stands out counts */
} Looks;

/* `pairs` is an array of MarkPair, whose marks lie in drawing order in an array for each side. */
void highlights_compare(Comparison *comparison, const GArray *pairs, Looks looks);

/* For what has no neighbours to stand out from, such as a card or a gauge: notes a colour or class that both
 * scripts pick by a condition, if they picked differently. Each look is a list of words, or NULL. */
void highlights_check_choice(Comparison *comparison, const char *current, const char *candidate);
