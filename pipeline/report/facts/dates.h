/* Dates in their many spellings. A moment is microseconds from 1970, as on a wall clock: like Plotly, this
 * ignores a zone's offset. */
#pragma once

#include <glib.h>

enum {
    DATE_TEXT_SIZE = 40
};

/* In lower case. */
extern const char *const MONTH_NAMES[12];

GDate date_of_moment(gint64 moment);

/* Reads "2013-01-05", "2013/01/05 10:00:00.5+01:00", "2013-01", "Jan 5, 2013", "5 January 2013" or "Jan 2013"
 * at the start of `text`. Returns the bytes read, 0 for anything else. */
size_t date_scan(const char *text, gint64 *moment);

/* The same for a time of day, "7:05" or "07:05:09.25", as microseconds from midnight. */
size_t time_scan(const char *text, gint64 *moment);

/* "2013-01-05", then only as much of the time as is not zero. Each returns `text`. */
char *date_text(gint64 moment, char text[DATE_TEXT_SIZE]);
char *time_text(gint64 moment, char text[DATE_TEXT_SIZE]);

/* Months from January of the year 0, and back to the month's first moment. */
int date_month(gint64 moment);
gint64 date_of_month(int month);
