/* The ways in which a template can spell a value. */
#pragma once

#include "core/base/json.h"

/* Returns new text, not yet escaped. `value` is neither missing nor null. */
typedef char *(*Filter)(const json_t *value);

/* "" names the plain one. NULL when there is no such filter. */
Filter filter_named(const char *name);
