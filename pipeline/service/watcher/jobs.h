/* The requests that have no outcome yet: `assay jobs` and `assay cancel`. */
#pragma once

#include "core/spool/spool.h"

/* [{job, kind, name, user, received_at, state, waits_for}]: the jobs in work/, and then the requests in
 * incoming/, which have only `kind`, `name` and `state`. A state is queued, started, waiting, lent or
 * cancelling. */
json_t *jobs_list(const Spool *spool, GError **error);

/* Cancels a job, named by its id or its request's name, and returns its reply. It is an OUTCOME_REJECT error
 * when there is no such job or it came to another outcome first, and RETRY when a Slurm task has yet to stop
 * it. */
json_t *jobs_cancel(const Spool *spool, const char *which, GError **error);
