#include "stages/fit/settle.h"

#include "core/request/naming.h"
#include "core/spool/catalog.h"
#include "postgres/db/placement.h"
#include "stages/fit/behind.h"

json_t *settle_read_datasets(const Job *job, const Task *task)
{
    g_autoptr(GError) error = NULL;
    json_t *all = task->dataset || task->keeps_results ? catalog_datasets(job->spool, &error) : json_object();
    if (!all)
        die_error(error);
    return all;
}

static void take_timezone(Fit *fit, Recipe *recipe)
{
    g_autoptr(PGresult) row = db_script(fit->db, "SET LOCAL TimeZone TO DEFAULT; SHOW TimeZone");
    if (!row) {
        db_report(fit->job, fit->db, NULL, NULL);
        return;
    }
    const char *zone = PQgetvalue(row, 0, 0);
    recipe->timezone = g_strdup(g_str_equal(zone, "Etc/UTC") ? "UTC" : zone);
    if (!timezone_is_known(zone))
        job_hint(job_reject(
                     fit->job, CODE_BAD_TIMEZONE,
                     "the recipe has no \"timezone\", and the database's own, \"%s\", is not " TIMEZONE_RULE,
                     zone),
                 "Give one in \"timezone\".");
    else if (!g_str_equal(recipe->timezone, "UTC"))
        job_hint(job_warn(fit->job, CODE_TIMEZONE_ASSUMED,
                          "the recipe has no \"timezone\", so it takes the database's own: %s", zone),
                 "Its days start at midnight there. For UTC, give \"timezone\": \"UTC\".");
}

static void place_tables(Fit *fit, const Recipe *recipe, const Dataset *dataset, json_t *tables)
{
    g_autoptr(Binding) binding = binding_with_guards(recipe);
    g_auto(Placement) placement = placement_of(binding, fit->relations, dataset, fit->datasets);
    json_object_update(tables, placement.tables);
    if (job_failed(fit->job))
        return;
    if (!placement.applies)
        job_hint(job_reject(fit->job, CODE_DATASET_NOT_APPLICABLE, "the dataset %s %s", dataset->name,
                            dataset->schemas || dataset->tables
                                ? "maps none of the tables that the recipe reads"
                                : "sets none of the recipe's parameters"),
                 "`assay dataset list` shows what it does. --schema leads from the schema that the recipe's "
                 "tables are in.");
    else if (placement.mixed)
        job_hint(
            job_reject(fit->job, CODE_MIXED_DATASETS, "%s", placement.mixed),
            "That could join two customers' rows. Map every table, or the whole schema. For a table that all "
            "share, say so with --table NAME=NAME.");
    else
        check_behind_shared(fit, binding, dataset, &placement);
}

gboolean settle_timezone(Fit *fit, Task *task)
{
    if (task->kind != REQUEST_RUN && !task->recipe->timezone) {
        take_timezone(fit, task->recipe);
        if (!job_failed(fit->job))
            task_publish(fit->job, task);
    }
    json_put_text(fit->job->reply, "timezone", task->recipe->timezone);
    return !job_failed(fit->job);
}

gboolean settle_dataset(Fit *fit, Task *task)
{
    if (!task->dataset)
        return TRUE;
    Dataset dataset = dataset_read(task->dataset);
    json_t *tables = task->keeps_results ? task->target : task->tables;
    json_object_clear(tables);
    place_tables(fit, task->recipe, &dataset, tables);
    if (task->current)
        place_tables(fit, task->current, &dataset, tables);
    json_put(fit->job->reply, task->keeps_results ? "target" : "tables", tables);
    if (!job_failed(fit->job))
        task_publish(fit->job, task);
    return !job_failed(fit->job);
}
