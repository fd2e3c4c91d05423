/* The figures that a report on an input would be likely to state: counts, sums, means and extremes, overall
 * and by label. The compare stage looks for a recipe's constants among them. Memory and size are bounded. */
#pragma once

#include "stages/fetch/meaning.h"

typedef struct Profile Profile;

/* `columns` and `constants` must outlive the Profile. */
Profile *profile_new(const Columns *columns, const Constants *constants);
void profile_add(Profile *profile, const Value *row);

/* The input's part of profile.json: see report/typed_in/profile.h. */
json_t *profile_figures(Profile *profile);

void profile_free(Profile *profile);
