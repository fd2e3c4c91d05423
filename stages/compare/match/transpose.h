/* A table whose rows are the other's columns. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Replaces one of the tables by its transpose, if its row labels are more like the other's headings than its
 * own headings are. */
void transpose_if_needed(Comparison *comparison, const Block **current, const Block **candidate);
