#include "stages/compare/read/value.h"

#include <float.h>

/* Whether `printed` is what formatting `raw` would give. */
static gboolean prints_as(const Value *raw, const Value *printed)
{
    if (raw->unit != 0 || printed->unit == 0)
        return FALSE;
    double reach = printed->unit * 0.50001;
    return fabs(raw->number - printed->number) <= reach ||
           (printed->percent && fabs(100 * raw->number - printed->number) <= reach);
}

gboolean values_agree(const Value *a, const Value *b, Tolerance tolerance)
{
    if (a->text || b->text)
        return g_strcmp0(a->text, b->text) == 0;
    if (isnan(a->number) || isnan(b->number))
        return isnan(a->number) && isnan(b->number);
    double gap = fabs(a->number - b->number), size = MAX(fabs(a->number), fabs(b->number));
    if (a->exact && b->exact)
        return gap == 0;
    double allowed = tolerance.relative * (a->degrees ? 1 : size) + fabsf(a->slack - b->slack) * 1.0001;
    return gap <= MAX(allowed + 4 * DBL_EPSILON * size, tolerance.floor) || prints_as(a, b) ||
           prints_as(b, a);
}

static gboolean is_count(const Value *value)
{
    return number_is_whole(value->number) && !value->percent && (value->unit == 0 || value->unit == 1);
}

gboolean values_are_other_wholes(const Value *a, const Value *b)
{
    return a->number != b->number && is_count(a) && is_count(b) && a->slack == b->slack;
}

int numbers_order(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

int values_order(const Value *a, const Value *b)
{
    int order = numbers_order(a->number, b->number);
    return order ? order : g_strcmp0(a->text, b->text);
}
