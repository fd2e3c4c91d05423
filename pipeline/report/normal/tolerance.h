/* The tolerance, for those who set compare.tolerance above float noise.
 *
 * This one is not sound: a reader sees such differences. It reaches only numbers that are known to measure
 * something, and never a label, a date or a position on an axis of labels. */
#pragma once

#include "report/document/document.h"
#include "report/normal/printed.h"
#include "report/normal/rules.h"

/* Two numbers at or below `key` in `owner`, which is a Plotly trace or a part of one, or a row of Vega-Lite
 * data. */
gboolean tolerance_covers(double a, double b, const json_t *owner, const char *key, gboolean in_vega,
                          const Rules *rules);

/* Two numbers in a text that starts at `start` and ends at `end`. */
gboolean tolerance_covers_printed(const Printed *a, const Printed *b, const char *start, const char *end,
                                  gboolean in_data_cell, const Rules *rules);
