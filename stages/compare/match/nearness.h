/* Pairs marks that agree only within the tolerance, such as the points of a cloud that was rounded. Agreement
 * is not transitive, so a mark may have to give its partner up and take another. */
#pragma once

#include "stages/compare/match/comparison.h"

/* `partners` has, for each of the current marks, an index into the candidate's or -1. Fills in as many as it
 * can with an effort in step with their number. `span` is the range of the current marks' positions. */
void nearness_pair(const Comparison *comparison, const GPtrArray *current, const GPtrArray *candidate,
                   double span, gint *partners);
