/* How many rows the current version would read from some tables, and whether that is within its budget. */
#pragma once

#include "core/job/passes.h"
#include "stages/fit/fit.h"

typedef struct {
    Side side;
    double *rows; /* for each input */
    double total;
    gboolean counted;             /* else the rows are a guess */
    char *excess;                 /* why the whole tables will not do; NULL when they may */
    double most_rows, most_share; /* that a sample may have */
} Load;

/* It counts only where the estimate is over, since fetch enforces the budget. It may fail the job. */
Load load_measure(Fit *fit, const Data *whole, const Overruns *overruns);

/* The part of `most_rows` that one input may have. */
double load_limit(const Load *load, guint input, guint inputs);

/* After a statement about an input of the current version has failed: ends the job, in a way that fits. */
void load_fail(Fit *fit, guint input, const char *data);

void load_clear(Load *load);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)
