/* The watcher: takes requests from the spool and sees each through to its reply. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

enum {
    WATCHER_MAX_WORKERS = 1024
};

typedef struct {
    int workers;
    gboolean once;      /* exit when nothing is left to do */
    const char *prefix; /* take only requests whose names start with it; NULL for all */
    gboolean quiet;
    /* For a Slurm task, along with `once`: the ids of its lent jobs (see work.h), NULL-ended. The watcher
     * takes only those, and stops after runner_check(), so it writes nothing outside their folders. */
    char **lent;
} WatcherOptions;

/* Returns on SIGTERM, SIGINT or SIGHUP, or when `once` has drained the spool. With `once`, the outcome is
 * RETRY if anything had to be left undone. */
Outcome watcher_run(Spool *spool, const WatcherOptions *options);
