/* Adding and removing datasets. A command is one event, so it takes effect whole or not at all. */
#pragma once

#include "core/request/dataset.h"
#include "core/spool/spool.h"

/* Adds `wanted` or, where one of its schemas has a `*`, a dataset for each schema that matches, named after
 * it. One that exists and differs is refused unless `replace`. Returns {job, datasets: their names,
 * warnings}, with no `job` when all were there already. `asked` is as for lifecycle_record(). */
json_t *datasets_add(const Spool *spool, const Dataset *wanted, gboolean replace, const json_t *asked,
                     GError **error);

/* Returns {job}. Its history and its latest reports stay. */
json_t *datasets_remove(const Spool *spool, const char *name, const json_t *asked, GError **error);
