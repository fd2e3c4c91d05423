/* Tells rewording from a choice of words that the data made, as between "rose" and "fell". */
#pragma once

#include "stages/compare/match/comparison.h"

/* Notes a difference if the two sentences part at words that both recipes have ready. */
void phrases_check(Comparison *comparison, const Sentence *current, const Sentence *candidate);

/* Notes a sentence that only one report has, if both scripts hold the very line that writes it. */
void phrases_check_single(Comparison *comparison, const Sentence *sentence, gboolean is_current);
