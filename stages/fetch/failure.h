/* Why an input was refused, in words for the request's sender. */
#pragma once

#include "stages/fetch/input.h"

/* An input of a trial that could not be fetched. */
typedef struct {
    const Trial *trial;
    guint index; /* in the trial's inputs */
    const Input *input;
    ExportStatus status;
    gint64 trial_rows; /* in all the trial's inputs, up to where this one stopped */
} Failure;

/* Whether the query or the size of its result is the cause, rather than the database. */
gboolean failure_blames_query(const Failure *failure);

/* The first says whether the query gave too many rows or bytes. The second says whether it ran out of time or
 * of room on the server, which fewer rows might cure. */
gboolean failure_is_too_large(const Failure *failure);
gboolean failure_is_too_costly(const Failure *failure);

/* Describes a failure in one sentence. failure_blames_query() must hold of it. */
char *failure_describe(const Failure *failure);

/* Ends the job because of a failure, and returns the reason. If the failure is too many rows and `counter` is
 * a session with a savepoint, the rows are counted there, so that the reason can give their number. */
json_t *failure_report(Job *job, const Task *task, const Failure *failure, Db *counter);
