/* profile.json: the figures that a report on each of a trial's inputs would be likely to state. The fetch
 * stage works them out, and the check looks for a recipe's constants among them. */
#pragma once

#include "core/job/plan.h"

typedef enum {
    ROWS,
    VALUE,
    SUM,
    MEAN,
    MAXIMUM,
    MINIMUM,
    MISSING,
    MEDIAN,
    DISTINCT,
    STATISTICS
} Statistic;

typedef struct {
    double number;
    const char *label; /* "" in a figure for the whole input */
} ProfileValue;

typedef struct {
    const char *input; /* its filename */
    Statistic statistic;
    const char *of, *by; /* "amount" and "weekday of sold_at"; each may be "" */
    GArray *values;      /* of ProfileValue */
    double total;        /* the sum of the values, if they are counts or sums by label; else NAN */
    gboolean partial;    /* only the largest are listed */
} ProfileFigure;

/* "sum of amount by region". */
char *profile_figure_name(const ProfileFigure *figure);

/* The file is an object that has an array of these for each input. */
json_t *profile_figure_to_json(const ProfileFigure *figure);

/* An array of ProfileFigure, whose text is kept in `strings`. It is empty if `trial` is NULL or has no
 * profile. */
GArray *profile_load(const Job *job, const Trial *trial, GStringChunk *strings);

/* The same figure in another trial's profile, or NULL. */
const ProfileFigure *profile_find(const GArray *profile, const ProfileFigure *figure);
