/* Two values that changed places while their sentences were reworded: each is now beside the words that the
 * other had. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Takes the two sides' arrays of Line, once they are paired. */
void captions_check(Comparison *comparison, const GArray *current, const GArray *candidate);
