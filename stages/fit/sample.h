/* The most rows on which the current version stays within its budget, so that there is a reference answer. */
#pragma once

#include "stages/fit/load.h"

/* Thins only the largest tables and those joined to them, so that lookups keep all their rows. NULL either
 * sets `why_none`, or has failed the job. */
Data *sample_draw(Fit *fit, const Load *load, char **why_none);
