/* Pairs the two reports' panels and tables, and compares each pair. */
#pragma once

#include "stages/compare/match/comparison.h"

void blocks_compare(Comparison *comparison);
