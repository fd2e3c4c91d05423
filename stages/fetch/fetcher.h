/* Fills trials' input folders from one snapshot, and holds each trial to its limits. */
#pragma once

#include "core/job/fetched.h"
#include "stages/fetch/failure.h"
#include "stages/fetch/helpers.h"

typedef struct {
    Job *job;
    const Plan *plan;
    Db *db;
    Constants *constants;
    GPtrArray *queries;
    Helpers *helpers;
    Fetched *fetched;
    Failure failure;
    Settings elsewhere;   /* the settings of `db` after fetcher_move(), from when the Fetcher owns `db` */
    const char *database; /* the Trial.database that it fetches from */
} Fetcher;

/* `db` must have begun its transaction. All three arguments must outlive the Fetcher. */
Fetcher *fetcher_new(Job *job, const Plan *plan, Db *db);

/* Goes on to a dataset's database, and begins a transaction there. FALSE leaves the cause in the Db. */
gboolean fetcher_move(Fetcher *fetcher, const char *database);

/* Starts up to `helpers` further sessions (see helpers.h). On FALSE, `db->problem` has the cause. */
gboolean fetcher_start(Fetcher *fetcher, guint helpers);

/* Fetches all of a trial's inputs, and holds them to its limits. On FALSE, `fetcher->failure` has the
 * cause. */
gboolean fetcher_fetch(Fetcher *fetcher, const Trial *trial);

/* Makes the stage's own session usable again after a query has failed or passed a limit. On FALSE,
 * `db->problem` has the cause. */
gboolean fetcher_recover(Fetcher *fetcher);

/* Records why a trial will not be run. */
void fetcher_skip(Fetcher *fetcher, const Trial *trial, const char *why);

/* Stops the helpers, removes the inputs that no script will read, and writes JOB_FETCHED. */
void fetcher_publish(Fetcher *fetcher);

void fetcher_free(Fetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetcher, fetcher_free)
