/* Slurm's commands, for the job array of one batch. The array is found by its name, "assay-BATCH", so that
 * an interrupted batch needs no record of its id. batches/ID/cluster names its cluster, if sbatch named one.
 */
#pragma once

#include "core/spool/spool.h"

/* Submits tasks 0 to `tasks` - 1, each running `assay slurm-task BATCH`. Returns the array's job id. */
char *slurm_submit(const Spool *spool, const char *batch, guint tasks, GError **error);

/* Sets `active` to whether any of the batch's tasks is still pending or running. */
gboolean slurm_poll(const Spool *spool, const char *batch, gboolean *active, GError **error);

/* How a task ended, such as "TIMEOUT". NULL once Slurm has forgotten. */
char *slurm_task_state(const Spool *spool, const char *batch, const char *array, guint task);

/* The name of a task's log in the batch's folder. */
char *slurm_log_name(const char *array, guint task);
