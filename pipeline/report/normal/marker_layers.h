/* Which of a trace's markers lie on which. */
#pragma once

#include "report/normal/points.h"

/* The arrays that give each marker a look of its own, by which it can hide another. */
GPtrArray *marker_looks(const Chart *chart, const Points *points);

/* For each marker, one more than the highest layer among the earlier ones that it can hide. Two orders give
 * the same layers only if they draw every such pair the same way up. Empty when no marker can hide another,
 * and NULL when there are too many to tell. */
json_t *marker_layers(Chart *chart, const Points *points);
