/* The differences that can be excused only with a rerun as proof. Each may_be function says whether that
 * rerun is worth making. */
#pragma once

#include "report/judge/judge.h"

gboolean may_be_rounding_tie(const Difference *difference);

/* `against_nudged` is how the current page differs from the candidate's on nudged inputs. */
gboolean is_rounding_tie(const Difference *difference, const GArray *against_nudged);

gboolean may_be_own_noise(const Document *current, const Difference *difference);

/* `between_runs` is how the current page differs from its own second run. */
gboolean is_own_noise(const Document *current, const Difference *difference, const GArray *between_runs);
