#include "stages/compare/report/value.h"

#include <string.h>

#include "stages/compare/report/dates.h"

/* Sums taken in another order differ in their last digits, whatever the tolerance. */
static const double ROUNDING_ERROR = 1e-12;

/* Whether `printed` is what formatting `raw` would give. */
static gboolean prints_as(const Value *raw, const Value *printed)
{
    if (raw->unit != 0 || printed->unit == 0)
        return FALSE;
    double reach = printed->unit * 0.50001;
    return fabs(raw->number - printed->number) <= reach ||
           (printed->percent && fabs(100 * raw->number - printed->number) <= reach);
}

/* "min" may become "minutes", or move to the heading, but "late" is not "early". */
static gboolean suffixes_agree(const char *a, const char *b)
{
    return !a || !b || g_ascii_strncasecmp(a, b, MIN(strlen(a), strlen(b))) == 0;
}

gboolean values_agree(const Value *a, const Value *b, Tolerance tolerance)
{
    if (a->text || b->text)
        return g_strcmp0(a->text, b->text) == 0;
    if (isnan(a->number) || isnan(b->number))
        return isnan(a->number) && isnan(b->number);
    if (!suffixes_agree(a->suffix, b->suffix))
        return FALSE;
    double gap = fabs(a->number - b->number), size = MAX(fabs(a->number), fabs(b->number));
    if (a->exact && b->exact)
        return gap == 0;
    double allowed = tolerance.relative * (a->degrees ? 1 : size) + fabsf(a->slack - b->slack) * 1.0001;
    return gap <= MAX(allowed + ROUNDING_ERROR * size, tolerance.floor) || prints_as(a, b) || prints_as(b, a);
}

static gboolean is_count(const Value *value)
{
    return number_is_whole(value->number) && !value->percent && (value->unit == 0 || value->unit == 1);
}

gboolean values_are_other_wholes(const Value *a, const Value *b)
{
    return a->number != b->number && is_count(a) && is_count(b) && a->slack == b->slack;
}

gboolean value_shows_clock(const Value *value, gint64 clock)
{
    char date[DATE_TEXT_SIZE], time[DATE_TEXT_SIZE];
    return value->text && g_ascii_isdigit(*value->text) && strlen(value->text) >= strlen("00:00") &&
           (g_str_has_prefix(date_text(clock, date), value->text) ||
            g_str_has_prefix(time_text(clock, time), value->text));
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

static int order_items(gconstpointer a, gconstpointer b)
{
    return values_order(a, b);
}

void values_sort(GArray *values)
{
    g_array_sort(values, order_items);
}

const Value *values_find(const GArray *sorted, const Value *value, Tolerance tolerance)
{
    guint low = 0, high = sorted->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(sorted, Value, middle).number < value->number)
            low = middle + 1;
        else
            high = middle;
    }
    const Value *above = low < sorted->len ? &g_array_index(sorted, Value, low) : NULL;
    const Value *below = low > 0 ? &g_array_index(sorted, Value, low - 1) : NULL;
    if (above && values_agree(value, above, tolerance))
        return above;
    return below && values_agree(value, below, tolerance) ? below : NULL;
}
