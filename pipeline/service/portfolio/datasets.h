/* Adding and removing datasets. A command is one event, so it takes effect whole or not at all. */
#pragma once

#include "core/request/dataset.h"
#include "core/spool/spool.h"

/* Adds `wanted`. If one of its schemas has a `*`, it adds a dataset for each matching schema instead, named
 * after that schema. A dataset that exists with another definition is changed only with `replace`. Returns
 * {job, datasets: their names, warnings}, with no `job` if nothing changed. `asked` is as for
 * lifecycle_record(). */
json_t *datasets_add(const Spool *spool, const Dataset *wanted, gboolean replace, const json_t *asked,
                     GError **error);

/* Returns {job}. Its history and its latest reports stay. */
json_t *datasets_remove(const Spool *spool, const char *name, const json_t *asked, GError **error);
