#include "service/portfolio/datasets.h"

#include <string.h>

#include "core/request/naming.h"
#include "core/request/parameters.h"
#include "core/spool/catalog.h"
#include "service/portfolio/lifecycle.h"
#include "service/portfolio/survey.h"

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(ASSAY_ERROR, OUTCOME_REJECT, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* An object whose keys are the database's schemas, in order. */
static json_t *list_schemas(Db *db, GError **error)
{
    g_autoptr(PGresult) rows = db_script(db, "SELECT nspname FROM pg_catalog.pg_namespace WHERE nspname !~ "
                                             "'^(pg_|information_schema$)' ORDER BY 1");
    if (!rows) {
        db_fail(db, error);
        return NULL;
    }
    json_t *schemas = json_object();
    for (int i = 0; i < PQntuples(rows); i++)
        json_object_set(schemas, PQgetvalue(rows, i, 0), json_true());
    return schemas;
}

static gboolean check_tables(Db *db, const Dataset *dataset, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const char *table;
    json_t *replacement;
    json_object_foreach (dataset->tables, table, replacement)
        relations_add_names(names, json_string_value(replacement));
    g_autoptr(GPtrArray) relations = relations_load(db, names, FALSE);
    if (!relations) {
        db_fail(db, error);
        return FALSE;
    }
    json_object_foreach (dataset->tables, table, replacement)
        if (!relations_find_named(relations, json_string_value(replacement)))
            return refuse(error, "there is no table %s to take the place of %s",
                          json_string_value(replacement), table);
    return TRUE;
}

/* Checks the dataset's tables against its own database, and returns that one's schemas. */
static json_t *visit_database(const Spool *spool, const Dataset *dataset, GError **error)
{
    Settings settings = *spool->settings;
    if (dataset->database)
        settings.database.conninfo = (char *)dataset->database;
    g_autoptr(Db) db = db_open(&settings, error);
    return db && check_tables(db, dataset, error) ? list_schemas(db, error) : NULL;
}

/* Sets `starred` to the key of the one schema that is a pattern. The others must be there. */
static gboolean check_schemas(const Dataset *wanted, const json_t *schemas, const char **starred,
                              GError **error)
{
    const char *from;
    json_t *to;
    json_object_foreach (wanted->schemas, from, to) {
        const char *name = json_string_value(to);
        if (json_object_get(schemas, name))
            continue;
        if (!strchr(name, '*'))
            return refuse(error, "there is no schema \"%s\" to take the place of %s", name, from);
        if (*starred)
            return refuse(error, "only one schema may be a pattern, and \"%s\" is a second", name);
        *starred = from;
    }
    if (*starred && wanted->name)
        return refuse(error, "a pattern of schemas names each dataset after its schema, so leave out \"%s\"",
                      wanted->name);
    return *starred || wanted->name ||
           refuse(error, "give the dataset a name, or a pattern such as --schema 'public=shop_*'");
}

static gboolean add_one(json_t *added, const Dataset *dataset, GError **error)
{
    if (!name_is_valid(dataset->name))
        return refuse(error, "\"%s\" cannot name a dataset: a name is " NAME_RULE, dataset->name);
    return json_object_set_new(added, dataset->name, dataset_write(dataset)) == 0;
}

/* {name: definition} */
static json_t *expand(const Dataset *wanted, json_t *schemas, GError **error)
{
    const char *starred = NULL, *name;
    json_auto_t *added = json_object();
    if (!check_schemas(wanted, schemas, &starred, error))
        return NULL;
    if (!starred)
        return add_one(added, wanted, error) ? json_incref(added) : NULL;
    const char *pattern = json_text(wanted->schemas, starred);
    json_t *unused;
    json_object_foreach (schemas, name, unused) {
        json_auto_t *own = json_copy(wanted->schemas);
        json_put_text(own, starred, name);
        Dataset dataset = *wanted;
        dataset.name = name;
        dataset.schemas = own;
        if (g_pattern_match_simple(pattern, name) && !add_one(added, &dataset, error))
            return NULL;
    }
    return json_object_size(added) || refuse(error, "no schema matches \"%s\"", pattern) ? json_incref(added)
                                                                                         : NULL;
}

/* A value must suit every analysis that will take it. A mapping may suit only some, so the rest get a
 * warning. */
static gboolean try_on_analyses(const Survey *survey, const Dataset *dataset, json_t *warnings,
                                GError **error)
{
    json_auto_t *taken = json_object();
    gboolean applies = FALSE;
    for (guint i = 0; i < survey->analyses->len; i++) {
        const Surveyed *analysis = survey->analyses->pdata[i];
        const char *label = json_text_or(analysis->summary, "name", json_text(analysis->summary, "id"));
        g_auto(Placement) placement =
            placement_of(analysis->binding, survey->relations, dataset, survey->datasets);
        applies |= placement.applies;
        if (placement.applies &&
            !dataset_set_parameters(dataset, analysis->recipe->parameters, taken, error)) {
            g_prefix_error(error, "for the analysis %s: ", label);
            return FALSE;
        }
        if (placement.mixed && !dataset->database)
            json_array_append_new(warnings,
                                  json_sprintf("runs of %s will be refused: %s", label, placement.mixed));
    }
    const char *name;
    json_t *value;
    json_object_foreach (dataset->parameters, name, value)
        if (!json_object_get(taken, name))
            json_array_append_new(warnings,
                                  json_sprintf("no analysis that %s applies to has a parameter \"%s\" yet",
                                               dataset->name, name));
    if (!applies && survey->analyses->len)
        json_array_append_new(warnings, json_sprintf("%s applies to no saved analysis yet", dataset->name));
    return TRUE;
}

/* Returns those of `added` that change something. */
static json_t *find_changes(Survey *survey, json_t *added, gboolean replace, GError **error)
{
    json_auto_t *changes = json_object();
    const char *name;
    json_t *dataset;
    json_object_foreach (added, name, dataset) {
        const json_t *present = json_object_get(survey->datasets, name);
        if (json_equal(present, dataset))
            continue;
        if (present && !replace) {
            refuse(error,
                   "there is a different dataset \"%s\" already. --replace changes it, and keeps its history",
                   name);
            return NULL;
        }
        json_object_set(changes, name, dataset);
    }
    json_object_update(survey->datasets, changes);
    return json_incref(changes);
}

static json_t *record(const Spool *spool, json_t *changes, const json_t *asked, GError **error)
{
    json_auto_t *json = json_pack("{sO}", "datasets", changes);
    return lifecycle_record(spool, EVENT_DATASET, asked, (Manifest){.json = json}, error);
}

json_t *datasets_add(const Spool *spool, const Dataset *wanted, gboolean replace, const json_t *asked,
                     GError **error)
{
    if (wanted->timezone && !timezone_is_known(wanted->timezone)) {
        refuse(error, "\"%s\" is not " TIMEZONE_RULE, wanted->timezone);
        return NULL;
    }
    g_auto(Fd) lock = lifecycle_lock(spool, error);
    json_auto_t *schemas = lock >= 0 ? visit_database(spool, wanted, error) : NULL;
    json_auto_t *added = schemas ? expand(wanted, schemas, error) : NULL;
    g_autoptr(Survey) survey = added ? survey_new(spool, error) : NULL;
    json_auto_t *changes = survey ? find_changes(survey, added, replace, error) : NULL;
    if (!changes || !survey_find_tables(survey, spool, error))
        return NULL;
    json_auto_t *names = json_array();
    json_auto_t *warnings = json_array();
    const char *name;
    json_t *json;
    json_object_foreach (added, name, json) {
        Dataset dataset = dataset_read(json);
        json_array_append_new(names, json_string(name));
        if (!try_on_analyses(survey, &dataset, warnings, error))
            return NULL;
    }
    json_t *done = json_object_size(changes) ? record(spool, changes, asked, error) : json_object();
    json_put(done, "datasets", names);
    json_put(done, "warnings", warnings);
    return done;
}

json_t *datasets_remove(const Spool *spool, const char *name, const json_t *asked, GError **error)
{
    g_auto(Fd) lock = lifecycle_lock(spool, error);
    json_auto_t *present = lock >= 0 ? catalog_dataset(spool, name, error) : NULL;
    json_auto_t *changes = json_pack("{sn}", name);
    return present ? record(spool, changes, asked, error) : NULL;
}
