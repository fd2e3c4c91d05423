/* `assay run --all`: one batch at a time on a spool, seen through to its report. */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    int workers; /* when no watcher runs; 0 is the default */
    gboolean slurm;
} NightlyOptions;

/* Returns the report (see report.h) of the batch that another process is running, once that ends; else of
 * the interrupted one, resumed; else of a new one. A batch that lost a Slurm task counts as interrupted. */
json_t *nightly_run(const Spool *spool, const NightlyOptions *options, GError **error);
