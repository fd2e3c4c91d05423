/* What was compared and what was not, so that a verdict claims no more than was checked. */
#pragma once

#include "core/job/job.h"
#include "stages/compare/match/comparison.h"

typedef struct {
    json_t *compared, *not_compared;
} Coverage;

void coverage_clear(Coverage *coverage);

/* Adds one output's comparison on one set of data. */
void coverage_add(Coverage *coverage, const Comparison *comparison, const char *data);

/* `output` is NULL for a gap in the whole job. Each gap is listed once. */
void coverage_add_gap(Coverage *coverage, const char *output, const char *what, const char *why);

/* Sets the reply's comparison, compared and not_compared. Unless the reports are `different`, gaps earn a
 * warning, or a rejection under compare.require_match. */
void coverage_publish(const Coverage *coverage, Job *job, gboolean different);
