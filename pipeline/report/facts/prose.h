/* Splits text into its author's wording and the values that it states. */
#pragma once

#include "report/facts/page.h"

/* Appends a Value for each number, date, time, member of `labels` and run of words from the data. Returns the
 * text with "{}" for each. `labels` is NULL for a mark's text, in which the clock is not looked for either.
 */
char *prose_split(Page *page, const char *text, GHashTable *labels, GArray *values);
