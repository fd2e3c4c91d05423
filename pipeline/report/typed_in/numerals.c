#include "report/typed_in/numerals.h"

#include <math.h>
#include <string.h>

static double read_digits(const char *digits, size_t size, double *unit)
{
    g_autoptr(GString) plain = g_string_new_len(digits, (gssize)size);
    g_string_replace(plain, ",", "", 0);
    const char *point = strchr(plain->str, '.');
    *unit = point ? pow(10, -(double)strlen(point + 1)) : 1;
    return g_ascii_strtod(plain->str, NULL);
}

/* The factor that the text after a number's digits stands for. */
static double read_magnitude(const char *after)
{
    static const struct {
        const char *word;
        double factor;
    } MAGNITUDES[] = {{"k", 1e3}, {"K", 1e3},  {" thousand", 1e3}, {"M", 1e6},  {" million", 1e6},
                      {"B", 1e9}, {"bn", 1e9}, {" billion", 1e9},  {"万", 1e4}, {"亿", 1e8}};
    for (size_t i = 0; i < G_N_ELEMENTS(MAGNITUDES); i++) {
        size_t size = strlen(MAGNITUDES[i].word);
        if (strncmp(after, MAGNITUDES[i].word, size) == 0 && !g_ascii_isalpha(after[size]))
            return MAGNITUDES[i].factor;
    }
    return 1;
}

static const char *skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static const char *end_of_number(const char *start)
{
    const char *end = skip_digits(start);
    for (gboolean grouped = end - start <= 3; grouped && *end == ',' && skip_digits(end + 1) == end + 4;)
        end += 4;
    return *end == '.' && g_ascii_isdigit(end[1]) ? skip_digits(end + 1) : end;
}

static gboolean joins_numbers(char c)
{
    return c == '-' || c == ':' || c == '/' || c == '.';
}

static gboolean stands_alone(const char *text, const char *start, const char *end)
{
    if (start > text && (g_ascii_isalpha(start[-1]) || start[-1] == '#' || start[-1] == '_'))
        return FALSE;
    return !(start > text + 1 && joins_numbers(start[-1]) && g_ascii_isdigit(start[-2])) &&
           !(joins_numbers(*end) && g_ascii_isdigit(end[1]));
}

GArray *numerals_in(const char *text)
{
    GArray *numerals = g_array_new(FALSE, FALSE, sizeof(Numeral));
    for (const char *start = text, *end; *(start += strcspn(start, "0123456789")); start = end) {
        end = end_of_number(start);
        Numeral numeral = {.start = start, .size = (size_t)(end - start)};
        double factor = read_magnitude(end);
        numeral.value = read_digits(start, numeral.size, &numeral.unit) * factor;
        numeral.unit *= factor;
        numeral.percent = end[*end == ' '] == '%' || g_str_has_prefix(end, " percent");
        numeral.bare = skip_digits(start) == end && factor == 1 && !numeral.percent;
        if (isfinite(numeral.value) && stands_alone(text, start, end))
            g_array_append_val(numerals, numeral);
    }
    return numerals;
}

double rounding_unit(double value)
{
    double unit = pow(10, floor(log10(value)));
    for (int digits = 1; digits < 10 && fabs(remainder(value, unit)) > value * 1e-12; digits++)
        unit /= 10;
    return unit;
}

gboolean rounds_to(double exact, double rounded, double unit)
{
    return fabs(exact - rounded) <= unit * 0.500001;
}

gboolean is_round(double value)
{
    static const double PERIODS[] = {12, 14, 24, 28, 31, 48, 52, 72, 168, 365, 366, 1024, 1440, 8760, 86400};
    for (size_t i = 0; i < G_N_ELEMENTS(PERIODS); i++)
        if (value == PERIODS[i])
            return TRUE;
    double digits = round(value / rounding_unit(value));
    return fmod(digits, 5) == 0 || digits == 99 || digits == 999 || digits == 9999;
}

gboolean is_precise(double value)
{
    return value / rounding_unit(value) > 100 && !is_round(value);
}

guint first_at_least(const GArray *values, double least)
{
    size_t size = g_array_get_element_size((GArray *)values);
    guint low = 0;
    for (guint high = values->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (order_numbers(values->data + middle * size, &least) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
