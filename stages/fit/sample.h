/* Draws the largest sample on which the current version stays within its budget, so that the rewrite has a
 * reference to be compared with. */
#pragma once

#include "stages/fit/load.h"

/* Thins only the largest tables and those joined to them, so that lookup tables keep all their rows. When it
 * returns NULL, it has either set `why_none` or failed the job. */
Data *sample_draw(Fit *fit, const Load *load, char **why_none);
