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
gboolean failure_is_the_querys(const Failure *failure);

/* Whether it gave too many rows or bytes; whether it needed too much time or room on the server. */
gboolean failure_is_too_large(const Failure *failure);
gboolean failure_is_too_costly(const Failure *failure);

/* One sentence on a failure that is the query's. */
char *failure_describe(const Failure *failure);

/* Ends the job over a failure, and returns the reason. With `counter`, a session that has a mark, too many
 * rows are counted to the end, so that the reason can say how many there are. */
json_t *failure_report(Job *job, const Task *task, const Failure *failure, Db *counter);
