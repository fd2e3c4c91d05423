/* The jobs in progress, as several pages list them. */
#pragma once

#include "core/spool/spool.h"

/* The oldest few (see story_list_running): of one analysis, or of any when that is NULL. */
json_t *running_jobs(const Spool *spool, const char *analysis);
