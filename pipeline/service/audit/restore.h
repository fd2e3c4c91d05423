/* A finished job, put back as it stood when its inputs had been fetched. */
#pragma once

#include "core/spool/jobdir.h"
#include "core/spool/work.h"
#include "service/audit/record.h"

/* The stages that need only the job's folder, NULL-ended. */
#define RESTORE_STAGES ((const char *const[]){"testrun", "compare", JOB_SEARCH_STAGE, NULL})

/* Makes the empty folder `root` a spool with `spool`'s settings, and copies the job into its work/. Copies,
 * since a stage must not be able to touch history. The job is not locked: nobody else knows of it. */
Work *restore_job(const Spool *spool, const char *job, const Record *record, const char *root,
                  GError **error);
