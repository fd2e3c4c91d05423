#include "core/request/dataset.h"

#include "core/base/fields.h"
#include "core/request/parameters.h"

#define KEY(member, type)                                                                                    \
    {                                                                                                        \
        FIELD_OF(Dataset, member, type)                                                                      \
    }
static const Field KEYS[] = {KEY(name, TEXT),
                             KEY(schemas, JSON),
                             KEY(tables, JSON),
                             KEY(parameters, JSON),
                             KEY(timezone, TEXT),
                             KEY(database, TEXT),
                             {0}};

Dataset dataset_read(const json_t *json)
{
    Dataset dataset = {0};
    fields_read(KEYS, json, &dataset);
    return dataset;
}

json_t *dataset_write(const Dataset *dataset)
{
    json_t *json = json_object();
    fields_write(KEYS, dataset, json);
    return json;
}

gboolean dataset_set_parameters(const Dataset *dataset, const json_t *declared, json_t *values,
                                GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (dataset->parameters, name, value) {
        if (json_object_get(declared, name) && !parameters_set(declared, values, name, value, error)) {
            g_prefix_error(error, "in the dataset %s, ", dataset->name);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean dataset_apply(const Dataset *dataset, Recipe *recipe, GError **error)
{
    if (dataset->timezone) {
        g_free(recipe->timezone);
        recipe->timezone = g_strdup(dataset->timezone);
    }
    return dataset_set_parameters(dataset, recipe->parameters, recipe->values, error);
}
