/* Which analyses would notice a change to a table or a column. */
#pragma once

#include "core/spool/spool.h"

/* An array of {id, name, title, columns, datasets} for the analyses that are not archived. `table` is named
 * as in a table map, and need not exist any more. `column` may be NULL. `datasets` is present when an
 * analysis reads the table only in runs on those datasets. */
json_t *readers_of(const Spool *spool, const char *table, const char *column, GError **error);
