/* What a mark shows beside its place and its value: size, colour, error bars, text, hover data and style. */
#pragma once

#include "stages/compare/plotly/trace.h"

typedef struct Details Details;

Details *details_new(Trace *trace);
void details_free(Details *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Details, details_free)

/* The sum of a pie's values, so that a printed share is known to repeat its slice's value. */
void details_set_total(Details *details, double total);

/* Adds those of point `index` to a draft that already has its label and its value. */
void details_add(Details *details, Draft *draft, size_t index);

/* The same for a cell of a grid. */
void details_add_cell(Details *details, Draft *draft, size_t row, size_t column);

/* The style alone. */
const char *details_style(Details *details, size_t index);
