/* Judges whether a candidate gives the same reports as the current version. */
#pragma once

#include "stages/compare/trials.h"

void judge_candidate(const Trials *trials);
