/* The names that people give to analyses, tags and datasets, and the names of time zones. */
#pragma once

#include <glib.h>

#define NAME_RULE "1 to 63 letters, digits, \"_\", \"-\" and \".\", of which the first is a letter or a digit"

/* Whether it follows NAME_RULE, which makes it safe as a folder's name. `text` may be NULL. */
gboolean name_is_valid(const char *text);

#define TIMEZONE_RULE "an IANA time zone, such as \"Europe/Paris\" or \"UTC\""

/* Only such a name means the same to PostgreSQL, Arrow and Python: they read "+02" in opposite ways. */
gboolean timezone_is_known(const char *name);
