/* Rows of text, from an HTML table or a Plotly one, as a block with a mark for each row. */
#pragma once

#include "stages/compare/report/report.h"

typedef struct {
    GPtrArray *cells;  /* of text that the report keeps; NULL where there is no cell */
    GPtrArray *looks;  /* likewise, each cell's; empty if none has a style */
    const char *style; /* its own look, then each cell's */
} Row;

/* An empty array of Row, and a new last row. */
GArray *rows_new(void);
Row *rows_add(GArray *rows);

/* The first `heading_rows` name the columns. */
void table_read(Report *report, Block *block, const GArray *rows, guint heading_rows);

static inline const GArray *table_rows(const Block *table)
{
    return ((const Series *)table->series->pdata[0])->marks;
}

/* Columns without a heading are numbered, and the number is no name. */
static inline const char *table_heading(const Block *table, guint index)
{
    const char *heading = table->columns->pdata[index];
    return heading[0] == '#' && g_ascii_isdigit(heading[1]) ? "" : heading;
}

/* The look that a row has apart from its cells'. May be "". */
const char *row_own_look(GStringChunk *strings, const Mark *row);

/* The values that are part of a row's label, joined. */
Label row_label(GStringChunk *strings, const Value *values, guint count);
