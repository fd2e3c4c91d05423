/* Asks the database how large a query's result is, without fetching it. After FALSE, NULL or COUNT_FAILED,
 * `db->problem` has the cause, and the session needs db_recover(). */
#pragma once

#include "postgres/db/db.h"

enum {
    COUNT_FAILED = -1,
    MOST_WORTH_COUNTING = 100000000, /* a count of more rows than this would only run into the time limit */
};

typedef struct {
    gint64 rows;
    double cost; /* in the planner's own units */
} Estimate;

/* The planner's guess, which may be far too high or too low. */
gboolean measure_estimate(Db *db, const char *sql, Estimate *estimate);

/* All that EXPLAIN VERBOSE says. */
char *measure_plan_text(Db *db, const char *sql);

/* measure_rows() stops counting at `most` rows. */
gint64 measure_rows(Db *db, const char *sql, gint64 most);
gint64 measure_all_rows(Db *db, const char *sql);
