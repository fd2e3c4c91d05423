/* The filters of templates, as in {{rows|count}}. Each turns a JSON value into text. */
#pragma once

#include "core/base/json.h"

/* Returns new text, not yet escaped. `value` is neither missing nor null. */
typedef char *(*Filter)(const json_t *value);

/* The empty name gives the filter that is used when a tag names none. NULL when there is no such filter. */
Filter filter_named(const char *name);
