#include "report/facts/bins.h"

#include "report/facts/dates.h"

static const double SECOND = 1000, MINUTE = 60e3, HOUR = 3600e3, DAY = 86400e3, YEAR = 365.25 * 86400e3;
static const double FIRST_OF_2000 = 946684800e3, MOST_BINS = 1e9;

/* The first of the zero-ended `steps` above `rough` in units of `unit`, or the last. */
static double round_up(double rough, double unit, const double *steps)
{
    double step = *steps;
    for (; *steps > 0 && step <= rough / unit; steps++)
        step = *steps;
    return unit * step;
}

static double power_below(double number)
{
    return pow(10, floor(log10(number)));
}

static double round_decimal(double rough)
{
    return round_up(rough, power_below(rough), (const double[]){2, 5, 10, 0});
}

static void round_size(Bins *bins, double rough)
{
    static const double OF_12[] = {1, 2, 3, 6, 12, 0}, OF_60[] = {1, 2, 5, 10, 15, 30, 0};
    bins->monthly = bins->dated && 2 * rough > YEAR / 12;
    if (!bins->dated || 2 * rough <= SECOND)
        bins->size = round_decimal(rough);
    else if (2 * rough > YEAR)
        bins->size = 12 * round_decimal(rough / YEAR);
    else if (bins->monthly)
        bins->size = round_up(rough / (YEAR / 12), 1, OF_12);
    else if (2 * rough > DAY)
        bins->size = round_up(rough, DAY, (const double[]){1, 2, 3, 7, 14, 0});
    else if (2 * rough > HOUR)
        bins->size = round_up(rough, HOUR, OF_12);
    else
        bins->size = round_up(rough, 2 * rough > MINUTE ? MINUTE : SECOND, OF_60);
}

static double rough_size(const double *sorted, guint count, gboolean two_dimensions)
{
    double range = sorted[count - 1] - sorted[0], gap = range > 0 ? range : 1, mean = 0, squares = 0;
    double negligible = gap / MAX(count - 1, 1) / 10000;
    for (guint i = 0; i < count; i++) {
        mean += sorted[i] / count;
        if (i > 0 && sorted[i] - sorted[i - 1] > negligible)
            gap = MIN(gap, sorted[i] - sorted[i - 1]);
    }
    for (guint i = 0; i < count; i++)
        squares += (sorted[i] - mean) * (sorted[i] - mean);
    double power = power_below(gap), leading = gap / power;
    double least = power * (leading >= 9.9 ? 9.9 : leading >= 4.9 ? 4.9 : leading >= 1.9 ? 1.9 : 0.9);
    return MAX(least, 2 * sqrt(squares / count) / pow(count, two_dimensions ? 0.25 : 0.4));
}

static gboolean near_edge(double position, double start, double size)
{
    return fmod(1 + (position - start) * 100 / size, 100) < 2;
}

/* Starts on a round number, then moves the edges off the observations. */
static double choose_start(const Bins *bins, const double *sorted, guint count)
{
    double size = bins->size, least = sorted[0], most = sorted[count - 1];
    double origin = !bins->dated ? 0 : size >= DAY ? FIRST_OF_2000 + DAY : FIRST_OF_2000;
    double start = (ceil((least - (most - least) * 1e-4 - origin) / size) - 1) * size + origin;
    guint whole = 0, on_edge = 0, in_middle = 0;
    for (guint i = 0; i < count; i++) {
        whole += sorted[i] == floor(sorted[i]);
        on_edge += near_edge(sorted[i], start, size);
        in_middle += near_edge(sorted[i] + size / 2, start, size);
    }
    if (whole == count && !bins->dated)
        return size < 1 ? least - size / 2 : start - 0.5 + (start - 0.5 + size < least ? size : 0);
    if (in_middle < count * 0.1 &&
        (on_edge > count * 0.3 || near_edge(least, start, size) || near_edge(most, start, size)))
        return start + (start + size / 2 < least ? size : -size) / 2;
    return start;
}

static int month_of(double milliseconds)
{
    return date_month((gint64)(CLAMP(milliseconds, -3e14, 3e14) * 1000));
}

static double start_of(double month)
{
    return (double)date_of_month((int)CLAMP(month, 0, 1e6)) / 1000;
}

Bins bins_choose(Bins wanted, GArray *observations, double count, gboolean two_dimensions)
{
    Bins bins = wanted;
    bins.end = isnan(bins.end) ? INFINITY : bins.end;
    if (!observations->len || (bins.size > 0 && !isnan(bins.start)))
        return bins;
    g_array_sort(observations, order_numbers);
    const double *sorted = &g_array_index(observations, double, 0);
    double range = sorted[observations->len - 1] - sorted[0];
    if (!(bins.size > 0))
        round_size(&bins, count > 0 && range > 0 ? range / count
                                                 : rough_size(sorted, observations->len, two_dimensions));
    if (isnan(bins.start) && bins.monthly)
        bins.start = start_of(floor((month_of(sorted[0]) - 24000) / bins.size) * bins.size + 24000);
    else if (isnan(bins.start))
        bins.start = choose_start(&bins, sorted, observations->len);
    return bins;
}

double bins_edge(const Bins *bins, gint64 bin)
{
    if (!bins->monthly)
        return bins->start + (double)bin * bins->size;
    int first = month_of(bins->start);
    return start_of(first + (double)bin * bins->size) + bins->start - start_of(first);
}

gint64 bins_find(const Bins *bins, double position)
{
    if (!isfinite(position) || !isfinite(bins->start))
        return -1;
    double offset = position - bins->start;
    if (bins->monthly)
        offset = month_of(offset + start_of(month_of(bins->start))) - month_of(bins->start);
    double bin = floor(offset / bins->size + 1e-9);
    if (!(bin >= 0 && bin < MOST_BINS))
        return -1;
    return bins_edge(bins, (gint64)bin) < bins->end - bins->size * 1e-9 ? (gint64)bin : -1;
}

Label bins_label(const Bins *bins, GStringChunk *strings, gint64 bin)
{
    Label (*spell)(GStringChunk *, double) = bins->dated ? label_of_milliseconds : label_of_number;
    double from = bins_edge(bins, bin), to = bins_edge(bins, bin + 1), noise = bins->size * 1e-9;
    g_autofree char *text = g_strconcat(spell(strings, fabs(from) < noise ? 0 : from).text, " to ",
                                        spell(strings, fabs(to) < noise ? 0 : to).text, NULL);
    return (Label){g_string_chunk_insert(strings, text), (from + to) / 2, bins->dated};
}
