/* Tells the sender of an edit how its reports differ from the current version's. It refuses nothing. */
#pragma once

#include "stages/compare/trials.h"

/* For an edit that may change the results. Sets the reply's `difference`. */
void report_difference(const Trials *trials);
