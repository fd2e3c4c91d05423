/* The ISO dates that plotly.js reads. */
#pragma once

#include <glib.h>

enum {
    DATE_SIZE = sizeof "2013-01-05 10:00:00.123456789"
};

/* Writes the shortest spelling of a date, which sorts as time does: "2013-01-05", then only as much of the
 * time as is not zero. A zone's offset is left out, for plotly.js ignores it. FALSE for any other text. */
gboolean date_respell(const char *text, char date[DATE_SIZE]);
