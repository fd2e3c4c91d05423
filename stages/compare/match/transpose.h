/* A table whose rows are the other's columns. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Replaces one of the tables by its transpose if that has the other's labels and headings. Notes data that
 * changed in the headings which a turn leaves behind. */
void transpose_if_needed(Comparison *comparison, const Block **current, const Block **candidate);
