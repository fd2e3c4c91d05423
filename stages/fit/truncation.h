/* A LIMIT, or a head() in the script, that drops no row of the data that is compared, but some of the target.
 */
#pragma once

#include "stages/fit/fit.h"

/* `original` and `sample` are what both versions run on; `sample` may be NULL. Where one of the candidate's
 * limits drops rows on the target and nothing shows it to be meant, this plans the `uncut` trial, or rejects
 * the candidate if its rows would then be too many. */
void check_truncation(Fit *fit, const Data *original, const Data *sample, const Data *target);
