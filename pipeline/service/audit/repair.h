/* `assay verify --repair`: mending a spool that was copied while jobs ran, so that its parts are of different
 * moments. Each round of steps is first recorded, with what verify found before it, in an event of kind
 * "repair". What cannot be worked out from hashed files is left as it is, and verify goes on naming it. */
#pragma once

#include "core/spool/spool.h"

/* verify_spool()'s report on the mended spool, with `mended`: [{action, path, job}]. It is an OUTCOME_RETRY
 * error while anything else works on the spool. */
json_t *repair_spool(const Spool *spool, const char *kept_head, GError **error);
