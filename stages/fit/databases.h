/* The databases that a job looks at: its own, and for a rewrite those of the datasets that it will serve. */
#pragma once

#include "stages/fit/fit.h"

/* For Fit.databases. */
GHashTable *databases_new(void);

/* Gives the fit the `database`, `db` and `relations` of a dataset or, for NULL, of the job. Returns FALSE
 * after a failure. */
gboolean databases_enter(Fit *fit, const json_t *definition);

/* Takes its `db` away again, and closes that unless it is the job's own or its target's. */
void databases_leave(Fit *fit);
