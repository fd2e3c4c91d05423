/* Where the current version disagrees with itself, which is no fault of the candidate's. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Removes the differences that lie where `unrepeated`, from two runs of the current version, has some. A
 * place is a series' measure, or a value of a sentence. Returns how many it removed. */
guint noise_remove(GArray *differences, const GArray *unrepeated);
