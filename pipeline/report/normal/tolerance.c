#include "report/normal/tolerance.h"

#include <math.h>
#include <string.h>

#include "report/normal/chart.h"

#define MEASURES                                                                                             \
    "values value z r size array arrayminus q1 median q3 lowerfence upperfence mean sd open high low close"
/* Whole numbers here may be ids, years or codes. */
#define MEASURES_IF_FRACTIONS "customdata text color base sizeref cmin cmax range x0 x1 y0 y1 reference"

static gboolean within(double a, double b, const Rules *rules)
{
    return fabs(a - b) <= rules->tolerance * fmax(fabs(a), fabs(b));
}

static gboolean may_be_year(double number)
{
    return number >= 1900 && number <= 2100;
}

gboolean tolerance_covers(double a, double b, const json_t *owner, const char *key, gboolean in_vega,
                          const Rules *rules)
{
    gboolean lying = g_strcmp0(json_text(owner, "orientation"), "h") == 0;
    gboolean has_points = json_is_array(json_object_get(owner, key)) && !json_object_get(owner, "z");
    gboolean measures =
        !in_vega && (word_in(key, MEASURES) || (has_points && g_str_equal(key, lying ? "x" : "y")));
    if (!within(a, b, rules))
        return FALSE;
    if (a == floor(a) && b == floor(b))
        return measures && !rules->exact_whole_numbers &&
               !(may_be_year(a) && may_be_year(b) && word_in(key, "x y") &&
                 !word_in(trace_type(owner), "bar histogram"));
    return measures || in_vega || word_in(key, MEASURES_IF_FRACTIONS) ||
           (has_points && word_in(key, "x y") && g_strcmp0(json_text(owner, "mode"), "markers") == 0);
}

/* A number that touches a letter, or that a sign joins to another, is part of a code, a date or a version. */
static gboolean stands_alone(const Printed *number, const char *start, const char *end)
{
    const char *before = number->text - 1, *after = number->text + number->length;
    gboolean joined_before =
        before >= start && (g_ascii_isalpha(*before) ||
                            (before > start && strchr("-/:._", *before) && g_ascii_isalnum(before[-1])));
    gboolean joined_after = after + 1 < end && strchr("-/:._", *after) && g_ascii_isdigit(after[1]);
    return !joined_before && !joined_after && !number->padded;
}

gboolean tolerance_covers_printed(const Printed *a, const Printed *b, const char *start, const char *end,
                                  gboolean in_data_cell, const Rules *rules)
{
    if (rules->tolerance <= 1e-9 || a->decimals != b->decimals || b->padded || !stands_alone(a, start, end) ||
        !within(a->value, b->value, rules))
        return FALSE;
    /* In a sentence, only its commas tell a count from a day, a year or an id. */
    gboolean is_cell = in_data_cell && a->length == (size_t)(end - start) && !may_be_year(a->value);
    return a->decimals || (!rules->exact_whole_numbers && (a->grouped || is_cell));
}
