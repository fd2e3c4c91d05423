/* Other values for a text parameter. A made-up text matches no row, and so shows little of a rewrite. */
#pragma once

#include "stages/fit/fit.h"

/* Looks for the text `usual` in the columns that the current version reads, and returns an array of the
 * commonest other texts in the columns that have it. */
json_t *texts_find_alternatives(Fit *fit, const char *usual);
