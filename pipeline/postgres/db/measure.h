/* Asking the database how large a query's result is, without moving it. After FALSE, NULL or COUNT_FAILED,
 * the cause is in db->problem and the session needs recovering. */
#pragma once

#include "postgres/db/db.h"

enum {
    COUNT_FAILED = -1,
    MOST_WORTH_COUNTING = 100000000, /* more would use up the time limit, to say only "far too many" */
};

typedef struct {
    gint64 rows;
    double cost; /* in the planner's own units */
} Estimate;

/* The planner's guess, which may be far too high or too low. */
gboolean measure_estimate(Db *db, const char *sql, Estimate *estimate);

/* All that EXPLAIN VERBOSE says. */
char *measure_plan_text(Db *db, const char *sql);

/* The first counts no further than `most` rows. */
gint64 measure_rows(Db *db, const char *sql, gint64 most);
gint64 measure_all_rows(Db *db, const char *sql);
