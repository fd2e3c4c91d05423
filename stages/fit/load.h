/* How many rows the current version would read from some tables, and whether that is within its budget. */
#pragma once

#include "core/job/passes.h"
#include "stages/fit/fit.h"

typedef struct {
    Side side;
    double *rows; /* for each input */
    double total;
    gboolean counted;             /* FALSE if any of `rows` is only the planner's estimate */
    char *excess;                 /* why the whole tables are over the budget, or NULL */
    double most_rows, most_share; /* the limits on a sample */
} Load;

/* Starts from the planner's estimates. It counts the rows only if those are over the budget or an earlier
 * pass fetched too many, since the fetch stage enforces the budget anyway. It may fail the job. */
Load load_measure(Fit *fit, const Data *whole, const Overruns *overruns);

/* The part of `most_rows` that one input may have. */
double load_limit(const Load *load, guint input, guint inputs);

/* Ends the job after a statement about one of the current version's inputs has failed. A timeout makes the
 * job wait. Any other SQL error is reported as a failure of the current version. */
void load_fail(Fit *fit, guint input, const char *data);

void load_clear(Load *load);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)
