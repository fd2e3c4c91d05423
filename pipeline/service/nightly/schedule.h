/* Which runs a batch is to make. */
#pragma once

#include "core/spool/spool.h"

#define SCHEDULE_SEPARATOR "@"

/* An object from each pair that is due, "ID" or "ID@DATASET", to its analysis's title. Each analysis that is
 * not archived pairs with its own tables and with every dataset that applies to it. */
json_t *schedule_due(const Spool *spool, GError **error);
