/* What a figure's layout adds to its traces: titles, annotations and shapes. */
#pragma once

#include "stages/compare/plotly/layout.h"

/* Adds the titles and annotations as sentences. */
void notes_read_text(Report *report, const json_t *layout);

/* Adds the reference lines, the bands and the places that annotations point at. `guides` is the last of
 * the figure's blocks. */
void notes_read_guides(Report *report, const json_t *layout, Block *guides);
