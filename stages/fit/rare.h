/* The rows that a plain sample would miss: rare NULLs, rare values of a category, and each column's extremes.
 */
#pragma once

#include "stages/fit/draw.h"

/* Adds at most `most` rare keys to those of the draw's leader, going by `features` (Features.values). It
 * takes two scans: a small pilot sample shows what is usual, and the second finds what is not. After FALSE
 * none are added, and the session needs recovering. */
gboolean rare_find(Db *db, const Draw *draw, const GPtrArray *features, gint64 most);
