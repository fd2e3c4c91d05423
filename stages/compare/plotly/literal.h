/* Reads a JavaScript expression that is only data: JSON, with the liberties of JavaScript (bare keys, single
 * quotes, NaN, comments), known variables, their members, and JSON.parse(). Plotly's typed arrays become
 * plain ones, and a number that is not finite becomes null. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const char *at;    /* in NUL-ended UTF-8 */
    json_t *variables; /* by name; the text of an element is under "#ID" */
    gint64 budget;     /* how many more values may be read */
    guint depth;
} Source;

/* Returns NULL for any other expression, with `at` where it stopped. */
json_t *source_read(Source *source);

/* Each skips space and comments first, and moves past what it finds. */
gboolean source_take(Source *source, const char *text);
char *source_take_name(Source *source);

/* Moves past one string, name or character. */
void source_skip(Source *source);
