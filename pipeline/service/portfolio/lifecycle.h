/* Changes whose whole effect is a line in the ledger: archiving, restoring, and acknowledging a finding. */
#pragma once

#include "core/spool/event.h"

/* Takes the lock that lets one such change at a time read the catalog and add to it. Closing the descriptor
 * releases it. */
Fd lifecycle_lock(const Spool *spool, GError **error);

/* Records an event of the status "recorded" under that lock, and returns {job}. `asked` is what the caller
 * was given, with any `author` and `reason`. */
json_t *lifecycle_record(const Spool *spool, const char *kind, const json_t *asked, Manifest manifest,
                         GError **error);

/* Each returns {job, analysis}, with no `job` if nothing had to change. */
json_t *lifecycle_archive(const Spool *spool, const char *id, gboolean archived, const json_t *asked,
                          GError **error);
/* `dataset` may be NULL. A finding that is not open there is an OUTCOME_REJECT error. */
json_t *lifecycle_acknowledge(const Spool *spool, const char *id, const char *dataset, const char *kind,
                              const json_t *asked, GError **error);
