/* Numbers as people write them, and how much each says. Signs are left out throughout. */
#pragma once

#include "report/facts/spelling.h"

typedef struct {
    double value;      /* with any "k" or "million" applied */
    double unit;       /* its last printed place: 0.1 for "24.2", 1 for "27,000" */
    gboolean percent;  /* a per cent sign follows */
    gboolean bare;     /* digits alone, as a year is written */
    const char *start; /* of its digits in the text */
    size_t size;
} Numeral;

/* Every Numeral in `text`, which must outlive them. The parts of dates, times, colours and names such as
 * "B6" are none. */
GArray *numerals_in(const char *text);

/* The coarsest place that a number can have been rounded to: 0.1 for 24.2, and 1,000 for 27,000. */
double rounding_unit(double value);

/* Whether `exact` gives `rounded` at that place. NaN gives nothing. */
gboolean rounds_to(double exact, double rounded, double unit);

/* Whether people like to choose it for a goal or a period: 75, 82.5, 24, 365. */
gboolean is_round(double value);

/* Whether it has the look of a measurement: three digits that count, and not round. */
gboolean is_precise(double value);

/* The index of the first of the sorted `values` that is at least `least`. */
guint first_at_least(const GArray *values, double least);
