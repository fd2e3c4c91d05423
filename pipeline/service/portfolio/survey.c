#include "service/portfolio/survey.h"

#include "core/spool/catalog.h"
#include "core/spool/store.h"

static void surveyed_free(gpointer data)
{
    Surveyed *analysis = data;
    g_clear_pointer(&analysis->binding, binding_free);
    recipe_free(analysis->recipe);
    g_free(analysis);
}

void survey_free(Survey *survey)
{
    g_ptr_array_unref(survey->analyses);
    g_clear_pointer(&survey->relations, g_ptr_array_unref);
    json_decref(survey->summaries);
    json_decref(survey->datasets);
    g_free(survey);
}

Survey *survey_new(const Spool *spool, GError **error)
{
    g_autoptr(Survey) survey = g_new(Survey, 1);
    *survey = (Survey){.analyses = g_ptr_array_new_with_free_func(surveyed_free)};
    if (!(survey->summaries = catalog_list_some(spool, &(CatalogFilter){0}, error)) ||
        !(survey->datasets = catalog_datasets(spool, error)))
        return NULL;
    size_t i;
    json_t *summary;
    json_array_foreach (survey->summaries, i, summary) {
        Surveyed *analysis = g_new(Surveyed, 1);
        *analysis = (Surveyed){.summary = summary};
        g_ptr_array_add(survey->analyses, analysis);
    }
    return g_steal_pointer(&survey);
}

gboolean survey_find_tables(Survey *survey, const Spool *spool, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < survey->analyses->len; i++) {
        Surveyed *analysis = survey->analyses->pdata[i];
        /* A version that cannot be read has no tables here, and must not stop the others. */
        json_auto_t *stored = store_read_version(spool, json_text(analysis->summary, "id"), 0, NULL);
        analysis->recipe = recipe_from_json(stored);
        analysis->binding = binding_with_guards(analysis->recipe);
        binding_add_names(analysis->binding, json_object_get(analysis->summary, "tables"), names);
    }
    const char *name, *table;
    json_t *dataset, *replacement;
    json_object_foreach (survey->datasets, name, dataset)
        json_object_foreach (dataset_read(dataset).tables, table, replacement)
            relations_add_names(names, json_string_value(replacement));
    g_autoptr(Db) db = db_open(spool->settings, error);
    if (db && !(survey->relations = relations_load(db, names, FALSE)))
        db_fail(db, error);
    return survey->relations != NULL;
}

gboolean survey_may_apply(const Survey *survey, const Surveyed *analysis, const Dataset *dataset)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_auto(Placement) placement =
        placement_of(analysis->binding, survey->relations ? survey->relations : none, dataset, NULL);
    return placement.applies;
}
