/* Float noise: a sum that is taken in another order differs in its last bits.
 *
 * Sound because no chart has the pixels, and no sensible label the digits, to show a part in a billion. It
 * stops at two whole numbers, which are counts or ids and must be equal, and at printed numbers that a format
 * has rounded. */
#pragma once

#include "report/normal/printed.h"
#include "report/normal/rules.h"

/* Two numbers of a chart's data. */
gboolean noise_divides(double a, double b, const Rules *rules);

/* Whether both may be what is left of a sum that cancels, given the size of the largest value beside them. On
 * a logarithmic axis a reader sees such a speck, so the caller must rule that out. */
gboolean noise_makes_specks(double a, double b, double largest);

/* Two printed numbers, of which one shows every digit that a float has. They must agree to 12 digits. */
gboolean noise_divides_printed(const Printed *a, const Printed *b);
