#include "report/normal/float_noise.h"

#include <math.h>

enum {
    UNROUNDED_DIGITS = 15
};

static const double NOISE = 1e-9, PRINTED_NOISE = 5e-12;

static gboolean within(double a, double b, double share)
{
    return a == b || (!(a == floor(a) && b == floor(b)) && fabs(a - b) <= share * fmax(fabs(a), fabs(b)));
}

gboolean noise_divides(double a, double b, const Rules *rules)
{
    return within(a, b, fmin(NOISE, rules->tolerance));
}

static gboolean is_speck(double number, double largest)
{
    /* What is far smaller than a float's last bit is no remainder of a sum: it is a result, such as a
     * p-value. */
    return number == 0 || (fabs(number) <= fmin(1e-12 * largest, 1e-6) && fabs(number) >= 1e-20 * largest);
}

/* A remainder is made of the last few bits of its terms, where a small result has a float's full precision.
 */
static gboolean has_few_bits(double number)
{
    int exponent;
    double bits = ldexp(frexp(number, &exponent), 30);
    return bits == floor(bits);
}

gboolean noise_makes_specks(double a, double b, double largest)
{
    return is_speck(a, largest) && is_speck(b, largest) &&
           (a == 0 || b == 0 || (has_few_bits(a) && has_few_bits(b)));
}

gboolean noise_divides_printed(const Printed *a, const Printed *b)
{
    return a->decimals && b->decimals && a->grouped == b->grouped && !a->padded && !b->padded &&
           MAX(a->digits, b->digits) >= UNROUNDED_DIGITS && a->value != b->value &&
           within(a->value, b->value, PRINTED_NOISE);
}
