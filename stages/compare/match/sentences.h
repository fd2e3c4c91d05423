/* Compares the values that two reports state in their text, however it is worded. */
#pragma once

#include "stages/compare/match/comparison.h"

void sentences_compare(Comparison *comparison);
