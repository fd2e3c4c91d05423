/* A plan in format 1 has no roles and no checks: its trials' names imply them. Replay meets such plans. */
#pragma once

#include "core/job/plan.h"

TrialRole plan_format1_role(const char *name);
/* `cut` is the plan's text on the cuts that its trial "uncut" lifts, or NULL. */
void plan_format1_add_checks(Plan *plan, const char *cut);
