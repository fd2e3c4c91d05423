/* Splits a page's scripts into code, numbers and chart data, and lists the Plotly figures. */
#pragma once

#include "report/document/document.h"

/* Fills the document from `markup`, the result of markup_split(). */
void scripts_split(Document *document, const GArray *markup);

/* Whether the data is a Vega-Lite or Vega chart. */
gboolean data_is_vega(const json_t *data);
