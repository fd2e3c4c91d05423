/* The figures that a report on an input would be likely to state: counts, sums, means and extremes, overall
 * and by label. The compare stage looks for a recipe's constants among them. Memory and size are bounded. */
#pragma once

#include "stages/fetch/meaning.h"

typedef struct Profile Profile;

/* Both must outlive it. */
Profile *profile_new(const Columns *columns, const Constants *constants);
void profile_add(Profile *profile, const Value *row);

/* An array of {"name": "sum of amount by region", "values": {label: number}}. An overall figure has one
 * value, labelled "". Values that add up have their "total". "partial" marks only the largest being listed.
 */
json_t *profile_figures(Profile *profile);

void profile_free(Profile *profile);
