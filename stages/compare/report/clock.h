/* Tells the date of the run from a date of the data that happens to be the same. */
#pragma once

#include "stages/compare/report/report.h"

/* Sets `is_clock` on the values in sentences that only say when the report was made. `own` is the wording of
 * the one recipe that made it. */
void clock_mark(Report *report, const Wording *own, gint64 clock);
