/* A feature is a value by which a relation's row may be rare. The features are the columns that either
 * version uses, and the expressions that either groups by, such as the hour of a time. */
#pragma once

#include "stages/fit/fit.h"

typedef struct {
    GPtrArray *values; /* SQL expressions on the relation's columns, each of a type with an order */
    /* The first `columns` values are columns; the rest are the request's SQL, and may fail. */
    guint columns;
} Features;

Features features_of(const Fit *fit, Side side, const Relation *relation);
