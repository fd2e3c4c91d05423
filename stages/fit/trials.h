/* Which trials each kind of request gets, and on what data. */
#pragma once

#include "stages/fit/fit.h"

void plan_trials(Fit *fit);
