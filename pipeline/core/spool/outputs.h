/* outputs/: whole copies of jobs' reports, which open alone in a browser. A reply's `outputs` name them. They
 * are no part of history: they expire, and can be made again from it. outputs/DATE/JOB/ mirrors the job's
 * folder. */
#pragma once

#include "core/spool/spool.h"

enum {
    OUTPUTS_KEEP_DAYS = 7
};

/* The place, relative to the spool, of the copy of the job's file `name`. With a NULL `name`, of all of them.
 */
char *outputs_place(const char *job, const char *name);

/* The place in history of the report that one of a reply's `outputs` names. `dir` is the reply's. */
char *outputs_original(const char *dir, const char *output);

/* Copies the reports that are the result of the job in `job_dir`, and removes copies that have expired. */
gboolean outputs_make(const Spool *spool, const char *job, const char *job_dir, GError **error);

/* Removes the copies that were made more than OUTPUTS_KEEP_DAYS ago. */
void outputs_expire(const Spool *spool);
