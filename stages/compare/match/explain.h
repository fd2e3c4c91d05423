/* Differences as text and as JSON. */
#pragma once

#include "core/base/code.h"
#include "stages/compare/match/comparison.h"

/* What to call the two sides: "v1" and "candidate". */
typedef struct {
    const char *current, *candidate;
} Sides;

/* Appends lines, each after a newline: where the differences are, how many, and the largest few. */
void explain_lines(GString *text, const GArray *differences, Sides sides);

/* An array of the first few, in the same order. */
json_t *explain_json(const char *output, const GArray *differences);

/* The reason code that fits them best. There must be one. */
Code explain_code(const GArray *differences);
