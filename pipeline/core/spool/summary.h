/* How one finished job changes an analysis's summary (see catalog.h). */
#pragma once

#include "core/spool/ledger.h"
#include "core/spool/spool.h"

/* Applies a ledger entry to `summary`, which starts as {"id": ID} and has a "version" once one is saved. */
void summary_apply(json_t *summary, const Spool *spool, const LedgerEntry *entry);

/* Closes the findings on a dataset that was removed. Its last runs stay in the summary, marked `removed`,
 * because its latest/ stays on disk. */
void summary_remove_dataset(json_t *summary, const char *dataset);

/* The object that holds last_run, last_good_run and stale for a dataset, or NULL if the analysis has never
 * run on it. With a NULL `dataset` it is the summary itself. */
json_t *summary_state(const json_t *summary, const char *dataset);

/* Whether a finding of this kind in the next run is the same finding, so that an acknowledgement carries
 * over. facts_moved is not: each move is a new one. */
gboolean summary_finding_lasts(const json_t *finding);

/* The newest open finding that a rewrite can answer, data_movement before any other, or NULL. `wanted`, if
 * not NULL, is the kind or the job that it must have. */
json_t *summary_finding_to_answer(const json_t *summary, const char *wanted);

/* Printable cells between tabs: id, name, version, last run, kinds of open findings, title. */
char *summary_row(const json_t *summary);
