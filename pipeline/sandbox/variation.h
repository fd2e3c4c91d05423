/* Makes a Script into a rerun (see core/job/tested.h), whose inputs python/variations.py changes. */
#pragma once

#include "core/job/plan.h"
#include "core/job/tested.h"
#include "sandbox/script.h"

/* The folder, in a reordered rerun's own, that may be removed once it has run. */
#define VARIATION_GUIDES "guides"

/* The name of each rerun of a kind, NULL-ended. */
const char *const *variation_ways(RerunKind kind);

/* For RERUN_NUDGED and RERUN_SCALED. `recipe` is the script's own. */
void variation_of_numbers(Script *script, const char *way, const Recipe *recipe);

/* The rows come in an order that the queries of `trial` allow, and that is likely to draw the page which
 * `candidate` drew in the trial folder `guide`. `folder` is the rerun's own. */
void variation_reorder(Script *script, const char *way, const Trial *trial, const Recipe *candidate,
                       const char *guide, const char *folder);
