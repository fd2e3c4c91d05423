/* Lines two tables' columns up, however they are ordered, headed or turned. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Notes columns that one table lacks, and replaces both by copies that hold the rest in the same order, with
 * rows labelled alike. Returns FALSE when no column is left. */
gboolean columns_align(Comparison *comparison, const Block **current, const Block **candidate);
