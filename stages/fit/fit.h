/* What the parts of the fit stage share. */
#pragma once

#include "core/job/plan.h"
#include "postgres/db/binding.h"

typedef struct {
    Job *job;
    const Task *task;
    Db *db; /* with a mark to recover to */
    Plan *plan;
    GPtrArray *relations;
    Binding *recipe;
    Binding *current; /* NULL unless the request is a candidate */
} Fit;

/* Some rows of some relations, or all rows when `filters` is NULL. */
typedef struct {
    Side side;
    GHashTable *filters; /* from Relation to an SQL condition */
    char *description;   /* for Trial.data */
} Data;

Data *data_new(const Binding *binding, Side side);
void data_free(Data *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Data, data_free)

/* A trial of the new recipe, or of the current version if `binding` is that. */
Trial *fit_add_trial(Fit *fit, const char *name, TrialRole role, const Binding *binding, const Data *data);

/* After a failed statement: TRUE when the SQL was to blame and the session can go on, with db->problem as it
 * was. Otherwise the problem is reported. */
gboolean fit_recover(Fit *fit);
