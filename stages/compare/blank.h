/* Reports that would show their reader nothing. */
#pragma once

#include "stages/compare/trials.h"

/* Rejects a new recipe's page whose charts lack their library. */
void check_can_draw(Job *job, const char *output, const Document *document);

/* Rejects a job whose result has no rows or no values, unless its recipe allows that. Returns whether it
 * did. */
gboolean check_empty(const Trials *trials, const Reading *result);
