#include "stages/fetch/meaning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/typed_in/literals.h"

#define KEY_NAME                                                                                             \
    "(^|[^a-z])(id|key|code|zip|rank|rnk|rn|ranking|position|index|level|tier|bin|bucket|decile|quartile|"   \
    "year|yr|quarter|month|week|weekday|day|dow|isodow|doy|hour|hr|minute)$"
#define AMOUNT_NAME "(^|[^a-z])(per|avg|mean|sum|total|count|this|last)[^a-z]"

gboolean column_is_key(const Column *column)
{
    return g_regex_match_simple(KEY_NAME, column->name, G_REGEX_CASELESS, 0) &&
           !g_regex_match_simple(AMOUNT_NAME, column->name, G_REGEX_CASELESS, 0);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int compare_as_floats(const void *a, const void *b)
{
    return compare_numbers(&(double){(float)*(const double *)a}, &(double){(float)*(const double *)b});
}

Constants *constants_new(const json_t *literals)
{
    GArray *constants = g_array_new(FALSE, FALSE, sizeof(double));
    size_t i;
    json_t *literal;
    json_array_foreach (literals, i, literal) {
        for (const char *at = literal_from_json(literal, NULL).text; *(at += strcspn(at, "0123456789."));) {
            char *end;
            double number = g_ascii_strtod(at, &end);
            if (end > at)
                g_array_append_val(constants, number);
            at = MAX(end, at + 1);
        }
    }
    g_array_sort(constants, compare_numbers);
    return constants;
}

gboolean constants_hold(const Constants *constants, const Column *column, const Value *value)
{
    double size = fabs(value_number(column, value));
    return constants->len > 0 && !isnan(size) &&
           bsearch(&size, constants->data, constants->len, sizeof size,
                   column->type == TYPE_FLOAT ? compare_as_floats : compare_numbers);
}
