/* What a label says, apart from how it is written: "Monday" and "Mon", "07:00" and "7", "0 to 15" and
 * "[0, 15)", "A → B" and "A-B". Case, signs and the order of words still count. */
#pragma once

#include <glib.h>

char *gist_of(const char *label);
gboolean gists_equal(const char *first, const char *second);
