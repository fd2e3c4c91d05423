/* Which cells or columns of a table stand out, where a table marks those rather than whole rows. */
#pragma once

#include "stages/compare/match/marks.h"

/* The rows have their columns in the same order, and `pairs` points into them. Overwrites their styles. */
void cells_compare(Comparison *comparison, GArray *current, GArray *candidate, const GArray *pairs);

/* Takes stripes out of the rows' styles, where they would split the rows whose cells look alike. */
void cells_drop_stripes(GStringChunk *strings, GArray *rows);
