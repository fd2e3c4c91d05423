/* One analysis: its summary (see spool/catalog.h), and
 *
 *   recipe     the current version, as stored
 *   versions   [{version, title, updated_at, tables, optimization_note}], oldest first
 *   jobs       the ledger entries of its last few jobs, newest first; log_page() has them all
 *   latest     the absolute paths of its latest good outputs */
#pragma once

#include "core/spool/spool.h"

/* An unknown id is an OUTCOME_REJECT error. */
json_t *analysis_describe(const Spool *spool, const char *id, GError **error);
