/* A finished job's manifest and reply, gathered from what its stages left. */
#pragma once

#include "core/spool/work.h"

/* Returns the manifest, which holds the reply under "reply". `verdict` is the contents of JOB_CHECKED,
 * updated with how the commit stage ended. */
json_t *gather_manifest(const Spool *spool, const Work *work, const json_t *verdict, GError **error);
