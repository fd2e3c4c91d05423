/* How strict the judge is: the settings under [compare]. */
#pragma once

#include "core/spool/settings.h"

typedef struct {
    double tolerance;
    gboolean exact_whole_numbers, ignore_order;
} Rules;

static inline Rules rules_from(const Settings *settings)
{
    return (Rules){settings->compare.tolerance, settings->compare.exact_whole_numbers,
                   settings->compare.ignore_order};
}
