/* Pairs two sets of marks one to one, whatever their order, and notes how they differ. */
#pragma once

#include "stages/compare/match/comparison.h"

typedef struct {
    const Mark *current, *candidate;
} MarkPair;

/* Returns an array of MarkPair, which point into the two arrays: the marks that can only be each other. */
GArray *marks_compare(Comparison *comparison, const GArray *current, const GArray *candidate);
