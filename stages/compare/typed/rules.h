/* The rules of docs/typed-in.md. Each reports through the inquiry. */
#pragma once

#include "stages/compare/typed/inquiry.h"

/* copies.c: several constants that equal several results, shown as they are or after arithmetic. */
void find_copied_series(Inquiry *inquiry);
void find_copied_lists(Inquiry *inquiry);

/* singles.c: one constant that equals one result, shown in text or as a point, or computed with. */
void find_stated_figures(Inquiry *inquiry);
void find_typed_totals(Inquiry *inquiry);

/* winners.c: fixed text that ranks the label which is first or last today. */
void find_stated_winners(Inquiry *inquiry);

/* stillness.c: what does not move, though no result is known to match it. `empty` may be NULL. */
void find_still_figures(Inquiry *inquiry, const Reading *empty);
void note_untried(Inquiry *inquiry);
