#include "stages/fetch/mapping.h"

#include "postgres/db/casts.h"
#include "postgres/db/placement.h"

GPtrArray *statements_map(Db *db, const Task *task, const GPtrArray *statements)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < statements->len; i++)
        g_ptr_array_add(inputs, g_memdup2(&(RecipeInput){.sql = statements->pdata[i]}, sizeof(RecipeInput)));
    Recipe recipe = *task->recipe;
    recipe.inputs = inputs;
    g_autoptr(Binding) binding = binding_new(&recipe);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    binding_add_names(binding, task->tables, names);
    Dataset dataset = dataset_read(task->kind == REQUEST_RUN ? task->dataset : NULL);
    binding_add_names(binding, dataset.tables, names);
    g_autoptr(GPtrArray) relations = relations_load(db, names, FALSE);
    if (!relations)
        return NULL;
    /* A dataset also places the tables that no input reads. */
    g_auto(Placement) placement = placement_of(binding, relations, &dataset, NULL);
    json_object_update(placement.tables, task->tables);
    binding_resolve(binding, relations, placement.tables);
    g_free(casts_apply(binding));
    GPtrArray *mapped = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < statements->len; i++) {
        const SqlQuery *query = binding->queries->pdata[i];
        g_ptr_array_add(mapped, query->problems->len ? NULL : binding_sql(binding, i, MAPPED_TABLES, NULL));
    }
    return mapped;
}
