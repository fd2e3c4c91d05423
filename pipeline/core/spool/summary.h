/* How one finished job changes an analysis's summary (see catalog.h). */
#pragma once

#include "core/spool/ledger.h"
#include "core/spool/spool.h"

/* Applies a ledger entry to `summary`, which starts as {"id": ID} and has a "version" once one is saved. */
void summary_apply(json_t *summary, const Spool *spool, const LedgerEntry *entry);

/* Closes the dataset's findings. Its last runs stay, marked `removed`, as its latest/ stays. */
void summary_remove_dataset(json_t *summary, const char *dataset);

/* What holds last_run, last_good_run and stale for a dataset, or with NULL for the analysis's own tables.
 * NULL when it has never run there. */
json_t *summary_state(const json_t *summary, const char *dataset);

/* Whether the same finding in the next run is the same news. Values that move again are not. */
gboolean summary_finding_lasts(const json_t *finding);

/* The newest open finding that a rewrite can answer, data_movement before any other, or NULL. `wanted`, if
 * not NULL, is the kind or the job that it must have. */
json_t *summary_finding_to_answer(const json_t *summary, const char *wanted);

/* Printable cells between tabs: id, name, version, last run, kinds of open findings, title. */
char *summary_row(const json_t *summary);
