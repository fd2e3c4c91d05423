/* Finds the figures that a page's scripts hand to Plotly. */
#pragma once

#include "stages/compare/report/report.h"

typedef struct Calls Calls;

Calls *plot_calls_new(Report *report);
void plot_calls_free(Calls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calls, plot_calls_free)

/* Reads the page's next script, whose element has this `id` or "". A figure with no title takes `heading`.
 * A call with arguments that are not plain data, and a script that does something else, are listed as unread.
 */
void plot_calls_read(Calls *calls, const char *script, const char *id, const char *heading);
