/* The databases that a job looks at: its own, and for a rewrite those of the datasets that it will serve. */
#pragma once

#include "stages/fit/fit.h"

/* For Fit.databases. */
GHashTable *databases_new(void);

/* Sets the fit's `database`, `db` and `relations` to those of the dataset in `definition`, or to the job's
 * own if that is NULL. Connects if necessary. Returns FALSE after a failure. */
gboolean databases_enter(Fit *fit, const json_t *definition);

/* Clears the fit's `db`. The connection is closed, unless it is to the job's own database or its target's. */
void databases_leave(Fit *fit);
