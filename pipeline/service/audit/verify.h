/* Whether history is as it was written. Writes nothing, and may run beside a watcher. */
#pragma once

#include "core/spool/spool.h"

/* {ok, head, jobs, versions, files, pruned, kept_head_seq, repairs (their jobs, if any), problems (see
 * problem.h)}. `kept_head`, which may be NULL, is a head from an earlier day, in lower case: the ledger must
 * still hold the line that it names.
 */
json_t *verify_spool(const Spool *spool, const char *kept_head, GError **error);
