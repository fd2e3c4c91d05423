/* A Query is one SQL text in one time zone. However many trials read it, it is run once, and its file is
 * linked into each trial's folder. */
#pragma once

#include "stages/fetch/input.h"

typedef struct {
    InputSpec spec;
    GPtrArray *paths[ROWS_KINDS]; /* by TrialRows */
    Input *input;                 /* NULL until it has run */
    gboolean taken;               /* a session has begun it; see helpers.h */
} Query;

/* The limits on each of a trial's inputs, and on all of them together. */
typedef struct {
    gint64 rows, bytes;
    gint64 total_rows, total_bytes;
    double seconds;
} TrialLimits;

TrialLimits trial_limits(const Trial *trial, const Settings *settings);

/* An array of Query for the trials that are still to be fetched from `database` (a Trial.database), in their
 * order. It also gives each of those trials an empty folder. */
GPtrArray *queries_of(const Job *job, const Plan *plan, const char *database, const Constants *constants);
Query *queries_find(const GPtrArray *queries, const Trial *trial, const char *sql);

/* Runs the query and sets `query->input`. Any thread may call this, with a session of its own. */
void query_run(Query *query, Db *db);

/* Adds a query whose rows are only counted, unless it is listed already. It gets the limits and the time zone
 * of `trial`. `sql` must outlive it. */
Query *queries_add_unkept(GPtrArray *queries, const Job *job, const Trial *trial, const char *sql);
