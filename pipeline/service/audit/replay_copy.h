/* Makes the copy of a finished job on which a replay runs. The copy is as the job was just after the fetch
 * stage. */
#pragma once

#include "core/spool/jobdir.h"
#include "core/spool/work.h"
#include "service/audit/record.h"

/* The stages that a replay runs, NULL-ended. They need nothing but the job's folder. */
#define REPLAYED_STAGES ((const char *const[]){"testrun", "compare", JOB_SEARCH_STAGE, NULL})

/* Makes the empty folder `root` a spool with the settings of `spool`, and copies the job into its work/.
 * Files are copied rather than linked, so that no stage can change history. The new job is not locked, since
 * no other process knows of it. */
Work *replay_copy_job(const Spool *spool, const char *job, const JobRecord *record, const char *root,
                      GError **error);
