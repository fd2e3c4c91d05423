#include "stages/compare/typed.h"

#include "stages/compare/typed/rules.h"

void check_typed_in(Job *job, const Task *task, const Plan *plan, const Reading *original,
                    const Reading *altered, const Reading *empty)
{
    g_autoptr(Inquiry) inquiry = inquiry_new(job, task, original, altered);
    /* A rule leaves alone what one before it has reported, so those with the best evidence come first. */
    find_copied_series(inquiry);
    find_copied_lists(inquiry);
    find_stated_figures(inquiry);
    find_typed_totals(inquiry);
    find_stated_winners(inquiry);
    if (altered)
        find_still_figures(inquiry, empty);
    else if (plan_trial(plan, "altered"))
        note_untried(inquiry);
}
