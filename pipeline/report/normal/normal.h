/* The normal forms that rewrite one page by itself. Each maps pages that no reader can tell apart to the same
 * tokens, and leaves alone whatever it is not sure of. A form may move a figure's points, but never changes
 * what it shows. */
#pragma once

#include "report/normal/chart.h"
#include "report/normal/rules.h"

/* Applies them all. */
void normalize(Document *document, const Rules *rules);

void normal_element_ids(Document *document);
void normal_picture_date(Document *document);
void normal_hashed_names(json_t *vega);
void normal_vega_order(Token *token);
void normal_infinity(Chart *chart, json_t *trace);
void normal_dates(Chart *chart);
void normal_category_order(Chart *chart);
void normal_missing_points(Chart *chart, json_t *trace);
void normal_place_order(Chart *chart, json_t *trace);
void normal_bar_order(Chart *chart, json_t *trace);
void normal_marker_order(Chart *chart, json_t *trace);
void normal_sample_order(Chart *chart, json_t *trace);
void normal_cell_order(Chart *chart, json_t *trace);
void normal_slice_order(Chart *chart, json_t *trace);
void normal_counted_histogram(Chart *chart, json_t *trace);
void normal_counted_pie(Chart *chart, json_t *trace);

/* Only under compare.ignore_order. */
void normal_any_order(Document *document);
