/* Where several labels have the same value, which of them comes first is no result. */
#pragma once

#include "stages/compare/match/comparison.h"

/* If the two blocks are the same top N but for labels that tie at the cut-off, returns the set of those
 * labels; else NULL. */
GHashTable *ties_at_cutoff(const Comparison *comparison, const Block *current, const Block *candidate);

/* Whether two labels share the highest or lowest value wherever a report shows both, and it does somewhere.
 */
gboolean ties_for_first(const Report *report, const char *first, const char *second);
