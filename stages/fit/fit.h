/* What the parts of the fit stage share. */
#pragma once

#include "core/job/plan.h"
#include "postgres/db/binding.h"

/* The job under one table map. A rewrite whose `tables` is not its target has two, which share the rest. */
typedef struct {
    Job *job;
    const Task *task;
    Plan *plan;
    GHashTable *databases; /* those that have been visited: see databases.h */
    const char *database;  /* as in Trial.database */
    Db *db;                /* with a mark to recover to */
    GPtrArray *relations;
    const char *dataset; /* the name of the dataset by which messages call its tables; may be NULL */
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

/* Has fetch lock what the versions read. `needed` is FALSE where the job can go on without those tables. */
void fit_lock(const Fit *fit, Side side, gboolean needed);

/* A trial of the new recipe, or of the current version if `binding` is that. */
Trial *fit_add_trial(Fit *fit, const char *name, TrialRole role, const Binding *binding, const Data *data);

/* After a failed statement: TRUE when the SQL was to blame and the session can go on, with db->problem as it
 * was. Otherwise the problem is reported. */
gboolean fit_recover(Fit *fit);
