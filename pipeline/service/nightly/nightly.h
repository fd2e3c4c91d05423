/* `assay run --all`: runs a batch and returns its report. A spool has only one batch at a time. */
#pragma once

#include "core/spool/spool.h"

typedef struct {
    int workers; /* when no watcher runs; 0 is the default */
    gboolean slurm;
} NightlyOptions;

/* Returns a batch's report (see report.h). If another process is running a batch, it waits for that one.
 * Otherwise it resumes an interrupted batch, or starts a new one. A batch that lost a Slurm task counts as
 * interrupted. */
json_t *nightly_run(const Spool *spool, const NightlyOptions *options, GError **error);
