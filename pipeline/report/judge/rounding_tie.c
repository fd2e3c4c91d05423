/* Rounding tie: 2.675 is printed as 2.67 or as 2.68, depending on its last bit.
 *
 * Sound because the candidate itself prints the current figure once the fractions in its inputs are nudged by
 * a part in 10^12. Without that proof, "version 3.12" would equal "version 3.13". It stops at whole numbers,
 * and at decimals that are more than one off in their last place, since a nudge can also carry a value over a
 * threshold that the candidate has wrong. A value that the SQL may have rounded is not nudged, because the
 * candidate's own rounding would then be what caused the tie. */
#include "report/judge/excuses.h"

#include <math.h>

enum {
    MAX_DECIMALS = 12
};

static gboolean one_apart(double a, double b, int decimals)
{
    double scale = pow(10, decimals), first = a * scale, second = b * scale;
    return fabs(first - round(first)) < 1e-3 && fabs(second - round(second)) < 1e-3 &&
           fabs(round(first) - round(second)) == 1;
}

gboolean may_be_rounding_tie(const Difference *difference)
{
    const Side *a = &difference->current, *b = &difference->candidate;
    gboolean printed = difference->kind == DIFFERENCE_PRINTED;
    if (!printed && !(json_is_number(a->value) && json_is_number(b->value)))
        return FALSE;
    for (int decimals = 1; decimals <= MAX_DECIMALS; decimals++)
        if (printed ? decimals == MAX(a->printed.decimals, b->printed.decimals) &&
                          one_apart(a->printed.value, b->printed.value, decimals)
                    : one_apart(json_number_value(a->value), json_number_value(b->value), decimals))
            return TRUE;
    return FALSE;
}

gboolean is_rounding_tie(const Difference *difference, const GArray *against_nudged)
{
    return may_be_rounding_tie(difference) && differences_agree_at(against_nudged, difference);
}
