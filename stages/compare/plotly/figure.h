/* Reads a Plotly figure: a block for each panel of each frame, and its titles and annotations. */
#pragma once

#include "core/base/json.h"
#include "stages/compare/report/report.h"

/* `figure` is {data, layout, frames}. `heading` stands in for a missing title. */
void figure_read(Report *report, const json_t *figure, const char *heading);
