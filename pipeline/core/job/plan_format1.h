/* A plan in spool format 1 has no roles and no checks, so they are worked out from its trials' names. `assay
 * replay` reads such plans from old jobs. */
#pragma once

#include "core/job/plan.h"

TrialRole plan_format1_role(const char *name);
/* `cut` is the plan's text on the cuts that its trial "uncut" lifts, or NULL. */
void plan_format1_add_checks(Plan *plan, const char *cut);
