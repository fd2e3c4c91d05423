/* A plan in format 1 has no roles and no checks: its trials' names imply them. Replay meets such plans. */
#pragma once

#include "core/job/plan.h"

TrialRole plan_format1_role(const char *name);
void plan_format1_add_checks(Plan *plan);
