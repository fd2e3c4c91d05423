/* Reads a JavaScript expression that is only data: JSON with JavaScript's liberties (bare keys, single
 * quotes, NaN, comments), variables that hold such data and their members, and JSON.parse() of a string.
 *
 * It keeps the value and forgets the spelling, as the browser does. Every number is a real (see
 * number_value()), and Plotly's typed arrays become lists. */
#pragma once

#include "core/base/json.h"
#include "report/document/cursor.h"

typedef struct {
    json_t *variables; /* by name, each as [value, how many values it holds]; may be NULL */
    gint64 budget;     /* how many more values may be read, counting a variable's at each use */
    guint variables_used;
    guint depth;
} LiteralScope;

/* Returns NULL for any other expression, with the cursor where it gave up. */
json_t *literal_read(Cursor *cursor, LiteralScope *scope);
