/* Fills trials' input folders from one snapshot. A query that several trials share is run once. */
#pragma once

#include "stages/fetch/verdict.h"

typedef struct {
    Job *job;
    const Plan *plan;
    Db *db;
    Constants *constants;
    GHashTable *inputs; /* from SQL to its Input */
    json_t *trials;     /* for JOB_FETCHED */
    Failure failure;
} Fetcher;

/* `db` has begun its transaction. All three must outlive the Fetcher. */
Fetcher *fetcher_new(Job *job, const Plan *plan, Db *db);

/* Does nothing for NULL or for a trial that is already fetched. FALSE leaves the cause in `failure`. */
gboolean fetcher_fetch(Fetcher *fetcher, const Trial *trial);

/* Records why a trial, which may be NULL, will not be run, and removes what it has. */
void fetcher_skip(Fetcher *fetcher, const Trial *trial, const char *why);

void fetcher_free(Fetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetcher, fetcher_free)
