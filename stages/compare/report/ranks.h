/* The numbers in front of a numbered list's items. */
#pragma once

#include "stages/compare/report/report.h"

/* Items that tie in the number that their list is sorted by may come in any order, so each gets the lowest
 * rank among them. The sentences must have their values. */
void ranks_share(Report *report);
