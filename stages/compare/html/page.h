/* Reads an HTML page. Nothing in it is run or fetched. */
#pragma once

#include "stages/compare/report/report.h"

/* Any bytes give a report: what cannot be read is listed in it. `wording` must outlive it. */
Report *page_read(const char *output, const char *html, size_t size, const Wording *wording);
