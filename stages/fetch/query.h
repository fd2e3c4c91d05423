/* One SQL text, in one time zone, that some of the plan's trials read. It is run once, into the files of them
 * all. */
#pragma once

#include "stages/fetch/input.h"

typedef struct {
    InputOrder order;
    GPtrArray *paths[ROWS_KINDS]; /* by TrialRows */
    Input *input;                 /* NULL until it has run */
    gboolean taken;               /* by some session; see helpers.h */
} Query;

/* The limits on each of a trial's inputs, and on all of them together. */
typedef struct {
    gint64 rows, bytes;
    gint64 total_rows, total_bytes;
    double seconds;
} Allowance;

Allowance allowance_of(const Trial *trial, const Settings *settings);

/* An array of Query, in the order of the trials that are still to be fetched from that Trial.database. Their
 * folders are made. */
GPtrArray *queries_of(const Job *job, const Plan *plan, const char *database, const Constants *constants);
Query *queries_find(const GPtrArray *queries, const Trial *trial, const char *sql);

/* Sets `input`. Any thread may call it, with a session of its own. */
void query_run(Query *query, Db *db);

/* A further query, unless it is listed already, whose rows are counted and go into no file. It runs as one of
 * `trial` would. `sql` must outlive it. */
Query *queries_add_unkept(GPtrArray *queries, const Job *job, const Trial *trial, const char *sql);
