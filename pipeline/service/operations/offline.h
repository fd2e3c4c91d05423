/* Reports that draw without the internet. */
#pragma once

#include "core/spool/settings.h"

/* A copy of the report with the runtime's own plotly.js in place of the one that it would load. Without a
 * runtime, a notice that says so takes that place. Any other script from the network gets a notice too. */
GString *offline_report(const Settings *settings, const char *html, size_t size);
