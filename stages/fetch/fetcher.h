/* Fills trials' input folders from one snapshot, and holds each trial to its limits. */
#pragma once

#include "core/job/fetched.h"
#include "stages/fetch/helpers.h"
#include "stages/fetch/verdict.h"

typedef struct {
    Job *job;
    const Plan *plan;
    Db *db;
    Constants *constants;
    GPtrArray *queries;
    Helpers *helpers;
    Fetched *fetched;
    Failure failure;
    Settings elsewhere;   /* after fetcher_move(), the settings of `db`, which is then its own */
    const char *database; /* the Trial.database that it fetches from */
} Fetcher;

/* `db` has begun its transaction. All three must outlive the Fetcher. */
Fetcher *fetcher_new(Job *job, const Plan *plan, Db *db);

/* Goes on to a dataset's database, and begins a transaction there. FALSE leaves the cause in the Db. */
gboolean fetcher_move(Fetcher *fetcher, const char *database);

/* Lets up to `helpers` further sessions begin. FALSE leaves the cause in the Db. */
gboolean fetcher_start(Fetcher *fetcher, guint helpers);

/* FALSE leaves the cause in `failure`. */
gboolean fetcher_fetch(Fetcher *fetcher, const Trial *trial);

/* After a failure that was the query's, makes the stage's session usable again. FALSE as above. */
gboolean fetcher_recover(Fetcher *fetcher);

/* Records why a trial will not be run. */
void fetcher_skip(Fetcher *fetcher, const Trial *trial, const char *why);

/* Stops the helpers, removes the inputs that no script will read, and writes JOB_FETCHED. */
void fetcher_publish(Fetcher *fetcher);

void fetcher_free(Fetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetcher, fetcher_free)
