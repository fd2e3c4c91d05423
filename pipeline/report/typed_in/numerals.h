/* Reads numbers as people write them, and judges how precise each is. Signs are ignored throughout. */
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

/* Every Numeral in `text`, which must outlive them. Digits in a date, a time, a colour or a name such as "B6"
 * do not count. */
GArray *numerals_in(const char *text);

/* The coarsest place that a number can have been rounded to: 0.1 for 24.2, and 1,000 for 27,000. */
double rounding_unit(double value);

/* Whether `exact`, rounded to a multiple of `unit`, gives `rounded`. It is FALSE for NaN. */
gboolean rounds_to(double exact, double rounded, double unit);

/* Whether it is a number that people like to choose for a goal or a period: 75, 82.5, 24, 365. */
gboolean is_round(double value);

/* Whether it looks measured: it has at least three significant digits, and is not round. */
gboolean is_precise(double value);

/* The index of the first of the sorted `values` that is at least `least`. Each element must start with a
 * double. */
guint first_at_least(const GArray *values, double least);
