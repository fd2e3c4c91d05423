/* `assay log`: the ledger's entries, filtered and paged. */
#pragma once

#include "core/spool/spool.h"

/* NULL, "" or 0 leaves a filter out. */
typedef struct {
    const char *analysis, *dataset, *status, *stage, *kind;
    /* A UTC date (2026-10-08) or an ISO 8601 time. Both ends are included, a date's whole day. */
    const char *since, *until;
    gint64 before; /* only entries whose `seq` is lower */
    gint64 limit;
} LogFilter;

/* {jobs: ledger entries (see spool/ledger.h), newest first; next: the `before` of the next page, if there is
 * one}. A filter that nothing could ever match is an OUTCOME_USAGE error that names what is wrong with it. */
json_t *log_page(const Spool *spool, const LogFilter *filter, GError **error);

/* What `status` and `kind` may be, NULL-ended. The stages are JOB_STAGES. */
extern const char *const LOG_STATUSES[];
extern const char *const LOG_KINDS[];
