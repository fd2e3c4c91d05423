/* Other values for a text parameter. A made-up text matches no row, and so shows little of a rewrite. */
#pragma once

#include "stages/fit/fit.h"

/* An array of the commonest other texts in the columns that the current version reads and that hold `usual`.
 */
json_t *texts_beside(Fit *fit, const char *usual);
