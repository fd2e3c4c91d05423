#include "stages/fit/databases.h"

#include "core/request/dataset.h"

typedef struct {
    Settings settings; /* borrows from the job's */
    Db *db;
    GPtrArray *relations;
} Database;

static void database_free(gpointer data)
{
    Database *database = data;
    g_clear_pointer(&database->db, db_free);
    g_clear_pointer(&database->relations, g_ptr_array_unref);
    g_free(database);
}

GHashTable *databases_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, database_free);
}

/* The names of all the tables that either version may read, under any table map or dataset that the job
 * tries. */
static GPtrArray *list_names(const Fit *fit)
{
    const Task *task = fit->task;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Binding) recipe = binding_with_guards(task->recipe);
    g_autoptr(Binding) current = task->current ? binding_with_guards(task->current) : NULL;
    binding_add_names(recipe, task->tables, names);
    if (current)
        binding_add_names(current, task->target, names);
    size_t i;
    json_t *tables, *dataset;
    json_array_foreach (task->also_on, i, tables)
        binding_add_names(recipe, tables, names);
    const char *name;
    json_object_foreach (task->keeps_results ? fit->datasets : NULL, name, dataset)
        binding_add_names(recipe, dataset_read(dataset).tables, names);
    if (task->dataset)
        binding_add_names(recipe, dataset_read(task->dataset).tables, names);
    return names;
}

/* Reports a failure to open a database. That stops the job even if the database is only a dataset's, because
 * a rewrite that cannot be tried on a dataset is not known to be right for it. */
static void report_failure(Job *job, const Db *db, const Dataset *dataset)
{
    json_t *note = db_report(job, db, NULL, NULL);
    if (!dataset->database)
        return;
    g_autofree char *message = g_strdup_printf("the rewrite must be checked on the dataset %s, but %s",
                                               dataset->name, json_text(note, "message"));
    json_put_text(note, "message", message);
    job_hint(note, "if that database is gone for good, run `assay dataset remove %s`.", dataset->name);
}

static void open_database(const Fit *fit, Database *database, const Dataset *dataset)
{
    if (dataset->database)
        database->settings.database.conninfo = (char *)dataset->database;
    Db *db = database->db = db_new(&database->settings);
    db->seconds = database->settings.database.count_seconds;
    gboolean begun = db_begin(db, NULL);
    if (begun && !database->relations) {
        g_autoptr(GPtrArray) names = list_names(fit);
        database->relations = relations_load(db, names, FALSE);
    }
    if (!dataset->database)
        db_record(fit->job, db);
    if (!begun || !database->relations || !db_mark(db))
        report_failure(fit->job, db, dataset);
}

gboolean databases_enter(Fit *fit, const json_t *definition)
{
    Dataset dataset = dataset_read(definition);
    const char *key = dataset.database ? dataset.database : "";
    Database *database = g_hash_table_lookup(fit->databases, key);
    if (!database) {
        database = g_new(Database, 1);
        *database = (Database){.settings = *fit->job->settings};
        g_hash_table_insert(fit->databases, (char *)key, database);
    }
    if (!database->db)
        open_database(fit, database, &dataset);
    fit->database = dataset.database;
    fit->db = database->db;
    fit->relations = database->relations;
    return !job_failed(fit->job);
}

void databases_leave(Fit *fit)
{
    Database *database = fit->database ? g_hash_table_lookup(fit->databases, fit->database) : NULL;
    if (database && g_strcmp0(fit->database, dataset_read(fit->task->dataset).database) != 0)
        g_clear_pointer(&database->db, db_free);
    fit->db = NULL;
}
