/* Match words in UTF-8 text. */
#pragma once

#include "report/facts/wording.h"

/* words_find() for a data label, which prose may write in another case unless it is a short code such as
 * "US". */
const char *words_find_label(const char *text, const char *label);

/* Whether `text` matches a regular expression, whatever the case. `pattern` must be static. */
gboolean words_match(const char *text, const char *pattern);

/* Like words_match(), for the few words that come just before `at`, which lies inside `text`. */
gboolean words_match_before(const char *text, const char *at, const char *pattern);
