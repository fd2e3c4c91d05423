/* Where a dataset puts a recipe's tables, and whether that would join two customers' rows.
 * docs/datasets.md gives the rules. */
#pragma once

#include "core/request/dataset.h"
#include "postgres/db/binding.h"

typedef struct {
    json_t *tables;       /* the table map that the dataset comes to for the recipe's inputs, */
    json_t *guard_tables; /* and for the guards in the binding */
    /* Whether it has anything to say of the recipe. If not, a run would pass the recipe's own report off as
     * the dataset's. */
    gboolean applies;
    char *mixed; /* why it must not run, as a sentence; else NULL */
} Placement;

void placement_clear(Placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)

/* `relations` holds those named by binding_add_names() for the dataset's `tables`, and `all` is every dataset
 * by name, or NULL. The binding is left resolved under no map. */
Placement placement_of(Binding *binding, const GPtrArray *relations, const Dataset *dataset,
                       const json_t *all);

/* Why a table that is read behind a shared view or function does not belong in a run on the dataset, as the
 * end of a sentence. NULL when it does. */
char *placement_find_foreign(const Relation *relation, const GPtrArray *relations, const Dataset *dataset,
                             const json_t *all);
