/* outputs/ holds complete copies of jobs' reports, which open in a browser with no other file. A reply's
 * `outputs` are paths to them. They are not part of history: they expire, and can be made again from history.
 * Paths below outputs/DATE/JOB/ are the same as in the job's folder. */
#pragma once

#include "core/spool/spool.h"

enum {
    OUTPUTS_KEEP_DAYS = 7
};

/* The path, relative to the spool, of the copy of the job's file `name`. A NULL `name` gives the folder of
 * the job's copies. */
char *outputs_place(const char *job, const char *name);

/* The path in history of the report of which `output`, one of a reply's `outputs`, is a copy. `dir` is the
 * reply's `dir`. */
char *outputs_original(const char *dir, const char *output);

/* Copies the reports that are the result of the job in `job_dir`, and removes copies that have expired. */
gboolean outputs_make(const Spool *spool, const char *job, const char *job_dir, GError **error);

/* Removes the copies that were made more than OUTPUTS_KEEP_DAYS ago. */
void outputs_expire(const Spool *spool);
