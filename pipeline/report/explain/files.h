/* Runs the judge on two files. There are no reruns, so it cannot excuse a rounding tie, an order left to
 * chance or own noise. */
#pragma once

#include "report/normal/rules.h"

/* {comparison: "matched" or "different", reasons: [...]}, where a reason is as in a reply. NULL if a file
 * cannot be read or is too large, with an ASSAY_ERROR of OUTCOME_USAGE. */
json_t *compare_files(const char *a, const char *b, const Rules *rules, GError **error);
