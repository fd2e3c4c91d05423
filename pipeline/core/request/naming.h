/* The names that people give to analyses, tags and datasets, and the names of time zones. */
#pragma once

#include <glib.h>

#define NAME_RULE "1 to 63 letters, digits, \"_\", \"-\" and \".\", of which the first is a letter or a digit"

/* Whether `text` follows NAME_RULE, which makes it safe as a folder's name. `text` may be NULL. */
gboolean name_is_valid(const char *text);

#define TIMEZONE_RULE "an IANA time zone, such as \"Europe/Paris\" or \"UTC\""

/* Whether `name` follows TIMEZONE_RULE. Only IANA names mean the same to PostgreSQL, Arrow and Python. They
 * disagree on the sign of an offset such as "+02". */
gboolean timezone_is_known(const char *name);
