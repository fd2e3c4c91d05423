/* Guards on what the candidate's own queries return. They reach what no guard on one table can: a value that
 * is computed over a join, a group or a window. */
#pragma once

#include "stages/refute/mutation.h"

/* Each adds to a list of Mutation that change nothing, and only carry guards and a hint. `queries` are the
 * candidate's. */

/* A result has a row, and each of its columns has no NULL and no text twice. */
void guard_results(Subject *subject, const GPtrArray *queries, GPtrArray *owners);

/* No result rests on which side a computed value's edge belongs to, or on a remainder that a division drops.
 * Each guard runs the query both ways. */
void guard_edges(Subject *subject, const GPtrArray *queries, GPtrArray *owners);

/* The same for an inner join and a left one, the place of NULLs in an order, MIN and MAX, RANK and
 * ROW_NUMBER, and UNION and UNION ALL. */
void guard_words(Subject *subject, const GPtrArray *queries, GPtrArray *owners);

/* The same for a range in WHERE, and none. */
void guard_filters(Subject *subject, const GPtrArray *queries, GPtrArray *owners);
