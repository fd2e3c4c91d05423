/* What the fetch stage tells a request's sender: why an input was refused, and findings on what arrived. */
#pragma once

#include "stages/fetch/input.h"

/* An input of a trial that could not be fetched. */
typedef struct {
    const Trial *trial;
    const char *filename;
    const Input *input;
    InputStatus status;
    gint64 trial_rows; /* in all the trial's inputs, up to where this one stopped */
} Failure;

/* Whether the query or the size of its result is the cause, rather than the database. */
gboolean failure_is_the_querys(const Failure *failure, const Db *db);

/* One sentence on a failure that is the query's. */
char *failure_describe(const Failure *failure, const Db *db);

/* Ends the job over a failure, and returns the reason. */
json_t *failure_report(Job *job, const Task *task, const Failure *failure, const Db *db);

/* Raises the findings on the result trial. `fetched` is its entry in JOB_FETCHED. */
void report_findings(Job *job, const Trial *trial, const json_t *fetched);
