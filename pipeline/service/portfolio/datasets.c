#include "service/portfolio/datasets.h"

#include <string.h>

#include "core/base/text.h"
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
    g_autoptr(Db) db = db_new(&settings);
    if (!db_begin(db, NULL)) {
        if (dataset->database && db->problem.code == CODE_DATABASE_SETTINGS)
            refuse(error, "%s\nhint: check --database. A password goes in ~/.pgpass.", db->problem.message);
        else
            db_fail(db, error);
        return NULL;
    }
    return check_tables(db, dataset, error) ? list_schemas(db, error) : NULL;
}

static const char *nearest_key(const json_t *object, const char *name)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    const char *key;
    json_t *unused;
    json_object_foreach ((json_t *)object, key, unused)
        g_ptr_array_add(keys, (char *)key);
    return keys->len ? text_nearest(name, (const char *const *)keys->pdata) : "none";
}

/* Finds the one entry of wanted->schemas whose value is a pattern, if any, and sets `starred` to its key.
 * Every other schema must exist in the database. */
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
            return refuse(error, "there is no schema \"%s\" to take the place of %s; the nearest name is %s",
                          name, from, nearest_key(schemas, name));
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

/* A `dataset add` under way. */
typedef struct {
    const Dataset *wanted;
    gboolean replace;
    json_t *present; /* the spool's datasets, by name */
    json_t *added;   /* the datasets that this command defines, by name */
    json_t *warnings;
} Adding;

/* The dataset that already maps `from` to `schema`, or NULL. It prefers one that is named after the
 * schema. */
static const char *find_serving(const Adding *adding, const char *from, const char *schema)
{
    const char *name, *found = NULL;
    json_t *json;
    json_object_foreach (adding->present, name, json) {
        Dataset other = dataset_read(json);
        if (g_strcmp0(json_text(other.schemas, from), schema) == 0 &&
            g_strcmp0(other.database, adding->wanted->database) == 0 && (!found || g_str_equal(name, schema)))
            found = name;
    }
    return found;
}

/* Adds the dataset for a schema that matches the pattern. People run the same pattern again to pick up new
 * customers, so a dataset that was adjusted by hand is left alone unless --replace is given. */
static gboolean add_match(Adding *adding, const char *from, const char *schema, GError **error)
{
    const char *serving = find_serving(adding, from, schema);
    json_auto_t *schemas = json_copy(adding->wanted->schemas);
    json_put_text(schemas, from, schema);
    Dataset dataset = *adding->wanted;
    dataset.name = serving ? serving : schema;
    dataset.schemas = schemas;
    if (!name_is_valid(dataset.name))
        return refuse(error,
                      "the schema \"%s\" cannot name its dataset: a name is " NAME_RULE
                      "\nhint: add that one first, with a name. The pattern then passes over it.",
                      schema);
    json_auto_t *json = dataset_write(&dataset);
    if (serving && !adding->replace && !json_equal(json, json_object_get(adding->present, serving)))
        json_array_append_new(
            adding->warnings,
            json_sprintf("the dataset %s differs, and is left as it is. --replace changes it", serving));
    else
        json_object_set(adding->added, dataset.name, json);
    return TRUE;
}

static gboolean expand(Adding *adding, json_t *schemas, GError **error)
{
    const Dataset *wanted = adding->wanted;
    const char *starred = NULL, *name;
    if (!check_schemas(wanted, schemas, &starred, error))
        return FALSE;
    if (!starred)
        return name_is_valid(wanted->name)
                   ? json_object_set_new(adding->added, wanted->name, dataset_write(wanted)) == 0
                   : refuse(error, "\"%s\" cannot name a dataset: a name is " NAME_RULE, wanted->name);
    const char *pattern = json_text(wanted->schemas, starred);
    gboolean any = FALSE;
    json_t *unused;
    json_object_foreach (schemas, name, unused) {
        if (!g_pattern_match_simple(pattern, name))
            continue;
        if (!add_match(adding, starred, name, error))
            return FALSE;
        any = TRUE;
    }
    return any || refuse(error, "no schema matches \"%s\"", pattern);
}

/* Checks the dataset against the saved analyses. A parameter value that is not valid for one of them is an
 * error. A table map that does not suit one only gives a warning, because the dataset may be meant for
 * others. */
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
    g_autoptr(Survey) survey = schemas ? survey_new(spool, error) : NULL;
    json_auto_t *added = json_object();
    json_auto_t *warnings = json_array();
    if (!survey || !expand(&(Adding){wanted, replace, survey->datasets, added, warnings}, schemas, error))
        return NULL;
    json_auto_t *changes = find_changes(survey, added, replace, error);
    if (!changes || !survey_find_tables(survey, spool, error))
        return NULL;
    json_auto_t *names = json_array();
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
