/* The last run of each analysis on each dataset, from the catalog alone. */
#pragma once

#include "core/spool/spool.h"

/* {datasets: [name], tags: [every tag in use], analyses: [{id, name, title, cells}]}. `cells` has one for the
 * analysis's own tables and then one for each dataset: {dataset, state, job, time, code}, where `state` is
 * "ok", "findings" (open and not acknowledged), "failed" or "none". `tag` may be NULL. */
json_t *grid_of(const Spool *spool, const char *tag, GError **error);

/* One analysis's cells. `datasets` is from catalog_datasets(). */
json_t *grid_cells(const json_t *summary, const json_t *datasets);
