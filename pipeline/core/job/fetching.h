/* fetching.json: the fetch stage is at work, and a trial may be started as soon as its input files are there.
 *
 * The watcher starts the testrun stage when it sees the file. Fetch removes it once fetched.json is whole. If
 * fetch fails, the file stays until the watcher has killed testrun, which so never judges a failed fetch. */
#pragma once

#include "core/job/job.h"

void fetching_begin(const Job *job, const char *snapshot_time);
void fetching_end(const Job *job);

/* The snapshot's time while the fetch lasts, and NULL after it. Ends the process if fetch has died. */
char *fetching_time(const Job *job);
