/* The rows that a plain sample would miss: rare NULLs, rare values of a category, and each column's extremes.
 */
#pragma once

#include "stages/fit/draw.h"

/* Sets the draw's rare keys, at most `most` of them, going by `features` (Features.values). It takes two
 * scans: a small pilot sample shows what is usual, and the second finds what is not. After FALSE there are no
 * rare keys, and the session needs recovering. */
gboolean rare_find(Db *db, Draw *draw, const GPtrArray *features, gint64 most);
