/* Plans the comparison of a new recipe with the current version on one set of tables: on all of their rows
 * where the reference budget allows, and else on a sample. */
#pragma once

#include "stages/fit/fit.h"

/* The names of the trials that it may add. */
typedef struct {
    const char *reference, *sample, *sample_reference;
} ComparisonNames;

/* `actual` is the new recipe's trial on `whole`. */
void plan_comparison(Fit *fit, const Trial *actual, const Data *whole, const ComparisonNames *names,
                     gboolean on_target);
