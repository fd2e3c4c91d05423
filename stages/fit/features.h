/* The values by which a relation's row may be rare: the columns that either version uses, and what either
 * computes from them to group by, such as the hour of a time. */
#pragma once

#include "stages/fit/fit.h"

typedef struct {
    GPtrArray *values; /* SQL expressions on the relation's columns, each of a type with an order */
    guint columns;     /* how many of them, from the first, are not the request's own SQL, which may fail */
} Features;

Features features_of(const Fit *fit, Side side, const Relation *relation);
