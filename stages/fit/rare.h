/* The rows that a plain sample would miss: rare NULLs, rare values of a category, and each column's extremes.
 */
#pragma once

#include "stages/fit/draw.h"

/* Adds at most `most` keys of rare rows to the draw's leader, judging by `features` (Features.values). It
 * scans the relation twice: a small pilot sample shows which values are usual, and a second scan finds the
 * rows with other values. If it returns FALSE, no keys were added and the caller must call fit_recover(). */
gboolean rare_find(Db *db, const Draw *draw, const GPtrArray *features, gint64 most);
