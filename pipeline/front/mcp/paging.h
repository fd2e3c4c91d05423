/* Keeping an answer small enough for an agent to read, whatever its shape. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const char *part; /* a path into the result, as "/tables/0/incompatible"; NULL for all of it */
    size_t offset;    /* the first item of that list, or character of that text, to give */
    size_t max_bytes;
    const char *how; /* how to ask for what is left out */
} Page;

/* `result`, or {part, offset, items|text|value} for a part of it, with its largest lists and texts cut short
 * until it fits. A cut adds `left_out`: {how, parts: [{part, offset, total}]}. `result` itself is changed. */
json_t *paging_apply(json_t *result, const Page *page, GError **error);
