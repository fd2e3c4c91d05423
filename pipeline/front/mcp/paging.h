/* Keeping an answer small enough for an agent to read, whatever its shape. */
#pragma once

#include "core/base/json.h"

typedef struct {
    const char *part; /* a path into the result, as "/tables/0/incompatible"; NULL for all of it */
    size_t offset;    /* the first item of that list, or character of that text, to give */
    size_t max_bytes;
    const char *how; /* the sentence that tells the agent how to get what was left out */
} Page;

/* Returns `result`, or {part, offset, items|text|value} if the page names a part of it. The largest lists and
 * texts are cut short until the answer fits in `max_bytes`. If any was cut, the answer gets `left_out`: {how,
 * parts: [{part, offset, total}]}. The cuts change `result` itself. */
json_t *paging_apply(json_t *result, const Page *page, GError **error);
