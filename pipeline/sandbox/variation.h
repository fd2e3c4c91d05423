/* Makes a Script into a rerun (see core/job/tested.h), whose inputs python/variations.py changes. */
#pragma once

#include "core/job/plan.h"
#include "core/job/tested.h"
#include "sandbox/script.h"

/* A reordered rerun is guided by the candidate's inputs and reports. They are linked into this subfolder of
 * the rerun's folder, which may be removed once the rerun is over. */
#define VARIATION_GUIDES "guides"

/* A kind of rerun may be made in several ways, such as "up" and "down". Returns their names, ending in
 * NULL. */
const char *const *variation_ways(RerunKind kind);

/* For RERUN_NUDGED and RERUN_SCALED. `recipe` is the script's own. */
void variation_of_numbers(Script *script, const char *way, const Recipe *recipe);

/* For RERUN_REORDERED. The script gets its rows in an order that the queries of `trial` allow, chosen so that
 * it is likely to draw the candidate's page. `guide` is the folder of the candidate's trial, and `folder` is
 * the rerun's own. */
void variation_reorder(Script *script, const char *way, const Trial *trial, const Recipe *candidate,
                       const char *guide, const char *folder);
