/* Whether two marks show the same. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Whether its label is a place on a continuous axis, where rounding may move it. */
static inline gboolean mark_is_placed(const Mark *mark)
{
    return !isnan(mark->label.position) && !mark->label.dated;
}

/* How far a placed mark may move: the tolerance of its position, or of the series' `span` if that is less. */
double mark_reach(const Comparison *comparison, const Mark *mark, double span);

gboolean marks_share_place(const Comparison *comparison, const Mark *current, const Mark *candidate,
                           double span);
gboolean marks_share_values(const Comparison *comparison, const Mark *current, const Mark *candidate);

/* Notes how two marks' values differ. */
void marks_check(Comparison *comparison, const Mark *current, const Mark *candidate);

/* What people would call it. */
static inline const char *mark_title(const Mark *mark)
{
    return mark->name ? mark->name : mark->label.text;
}
