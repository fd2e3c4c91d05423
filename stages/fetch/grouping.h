/* An input's rows, tallied under the values of one column or of one part of a date. */
#pragma once

#include "postgres/rows/column.h"

typedef enum {
    BY_NOTHING, /* one group of all rows */
    BY_ROW,
    BY_VALUE,
    BY_DAY,
    BY_MONTH,
    BY_WEEKDAY,
    BY_HOUR,
} GroupBy;

typedef struct {
    gint64 count;
    double sum, min, max;
} Tally;

typedef struct {
    gint64 key;
    char *label;
    gint64 rows;
    Tally tallies[]; /* one for each measure */
} Group;

typedef struct {
    GroupBy by;
    const Column *column; /* NULL for BY_NOTHING and BY_ROW */
    int measures;
    GPtrArray *groups; /* in the order first seen */
    GHashTable *index;
} Grouping;

Grouping *grouping_new(GroupBy by, const Column *column, int measures);

/* `value` is the row's value of the column, if there is one. A measure that is missing is NaN. Returns
 * whether the row began a new group. */
gboolean grouping_add(Grouping *grouping, const Value *value, const double *measures);

/* "region", "hour of sold_at" or "row"; NULL for BY_NOTHING. */
char *grouping_name(const Grouping *grouping);

void grouping_free(Grouping *grouping);
