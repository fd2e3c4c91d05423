/* Compares the series of two blocks that stand for each other. */
#pragma once

#include "stages/compare/match/comparison.h"

/* Marks whose labels are in `left_out`, which may be NULL, are passed over. */
void series_compare(Comparison *comparison, const Block *current, const Block *candidate,
                    GHashTable *left_out);

/* A Signer for a Series. */
void series_sign(gconstpointer series, GArray *hashes);
