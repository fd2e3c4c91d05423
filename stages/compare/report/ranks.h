/* The numbers in front of a numbered list's items. */
#pragma once

#include "stages/compare/report/report.h"

/* Finds the items that tie, and takes the ranks from a list that ranks nothing. The sentences must have their
 * values. */
void ranks_share(Report *report);
