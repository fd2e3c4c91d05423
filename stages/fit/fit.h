/* What the parts of the fit stage share. */
#pragma once

#include "core/job/plan.h"
#include "postgres/db/binding.h"

/* The job under one table map. A rewrite whose `tables` differ from its target has a Fit for each, and the
 * two share the job, the task and the plan. */
typedef struct {
    Job *job;
    const Task *task;
    Plan *plan;
    GHashTable *databases; /* the ones opened so far: see databases.h */
    const char *database;  /* as in Trial.database */
    Db *db;                /* with a mark to recover to */
    GPtrArray *relations;
    const char *dataset; /* if not NULL, messages name this dataset rather than its tables */
    json_t *datasets;    /* see settle_read_datasets() */
    GPtrArray *recipes;  /* owns the copies that bindings under other values need */
    const json_t *tables;
    Binding *recipe;
    Binding *current; /* NULL unless the request replaces a version */
} Fit;

void fit_clear(Fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

/* Some rows of some relations, or all rows when `filters` is NULL. */
typedef struct {
    Side side;
    GHashTable *filters; /* from Relation to an SQL condition */
    double share;        /* of the relation that keeps the fewest of its rows */
    char *description;   /* for Trial.data */
} Data;

Data *data_new(const Fit *fit, Side side);
void data_free(Data *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Data, data_free)

/* An array of each Relation that either version reads. */
GPtrArray *fit_relations_read(const Fit *fit, Side side);

/* Adds the relations that either version reads to those that the fetch stage locks. Pass FALSE for `needed`
 * if the job can go on without them; unreadable ones are then left out. */
void fit_lock(const Fit *fit, Side side, gboolean needed);

/* Adds a trial to the plan. `binding` is fit->recipe or fit->current. */
Trial *fit_add_trial(Fit *fit, const char *name, TrialRole role, const Binding *binding, const Data *data);

/* Call after a failed statement. Returns TRUE if the SQL was to blame and the session can go on, and leaves
 * db->problem unchanged. Otherwise it reports the problem and returns FALSE. */
gboolean fit_recover(Fit *fit);
