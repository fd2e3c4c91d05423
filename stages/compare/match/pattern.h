/* What a set of differences has in common, as a hint to the likely mistake. */
#pragma once

#include "stages/compare/match/comparison.h"

typedef struct {
    const char *name; /* for programs: "constant_ratio"; NULL when there is no pattern */
    char *hint;       /* never NULL; free it */
} Pattern;

/* Looks at the differences in the first figure that has any. There must be one. */
Pattern pattern_find(const GArray *differences);
