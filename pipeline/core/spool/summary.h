/* How one finished job changes an analysis's summary (see catalog.h). */
#pragma once

#include "core/spool/spool.h"

/* Applies a ledger entry to `summary`, which starts as {"id": ID} and has a "version" once one is saved. */
void summary_apply(json_t *summary, const Spool *spool, const json_t *entry);

/* Printable cells between tabs: id, version, last run, kinds of open findings, title. */
char *summary_row(const json_t *summary);
