/* How much a report holds, for the reply's `compared`. The counts decide nothing: all of a page is compared.
 */
#pragma once

#include "report/document/document.h"

/* {output, data, charts, tables, values, text_values}. `values` counts those in charts and table cells, and
 * `text_values` the numbers in the text outside tables. */
json_t *counts_of_page(const Document *page, const char *output, const char *data);
