/* Finds the columns by which the relations of either version are joined, so that a sample can keep joined
 * rows together. A wrong guess only makes a poorer sample, since both versions still read the same rows. */
#pragma once

#include "stages/fit/fit.h"

typedef struct {
    const Relation *relation;
    const char *column;
} JoinEnd;

typedef struct {
    JoinEnd ends[2]; /* of two different relations */
} Join;

/* An array of Join: the foreign keys of one column, and what the SQL equates. Relations that have neither
 * between them are taken to join by a column name that both use, as USING and pandas' merge() do. NULL after
 * a failed statement. */
GArray *joins_find(Fit *fit, Side side);
