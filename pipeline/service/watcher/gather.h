/* A finished job's manifest and reply, gathered from what its stages left. */
#pragma once

#include "core/spool/work.h"

/* `verdict` is JOB_CHECKED's content, with the commit stage's ending added. The reply is the manifest's
 * "reply". */
json_t *gather_manifest(const Spool *spool, const Work *work, const json_t *verdict, GError **error);
