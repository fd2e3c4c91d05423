/* Finds the time of the run in text, however it is written. */
#pragma once

#include "report/facts/wording.h"

typedef struct {
    gint64 now;     /* in Unix microseconds */
    gboolean asked; /* the recipe asks for the time. If not, any date that it shows is data */
    gboolean zoned; /* it may turn the time into a zone other than UTC */
} Clock;

Clock clock_of_recipe(const Wording *wording, gint64 now);

/* Returns the length in bytes of the longest date, time, or date and time at the start of `text` that agrees
 * with the clock, or 0. With `in_full`, it must have both a date and a time. */
size_t clock_scan(const Clock *clock, const char *text, gboolean in_full);
