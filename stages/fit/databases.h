/* The databases that a job looks at: its own, and for a rewrite those of the datasets that it will serve. */
#pragma once

#include "stages/fit/fit.h"

/* For Fit.databases. */
GHashTable *databases_new(void);

/* Gives the fit the `database`, `db` and `relations` of a dataset or, for NULL, of the job. Only the job's
 * own database and its target's stay open, so elsewhere `db` is NULL. Returns FALSE after a failure. */
gboolean databases_enter(Fit *fit, const json_t *definition);
