/* Rows of text, from an HTML table or a Plotly one, as a fact for each cell. */
#pragma once

#include "report/facts/page.h"

/* Rows are an array of arrays of text that the page keeps, with NULL where there is no cell. */
GPtrArray *rows_new(void);
const char *rows_get(const GPtrArray *rows, guint row, guint column);
void rows_set(Page *page, GPtrArray *rows, guint row, guint column, const char *text);

/* Adds to the current section. The first `heading_rows` name the columns. */
void table_read(Page *page, const GPtrArray *rows, guint heading_rows);
