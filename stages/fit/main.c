/* fit: checks a job's queries against their tables, and plans its trials and what must hold of them.
 *
 * Reads task.json, script-cuts.json and what earlier passes left (see passes.h). Reads the tables' rows only
 * to draw a sample, or to see whether it needs one. Writes plan.json, and task.json again (see settle.h).
 * Exits as job_main() says: with 1 when a table or column is missing or a query cannot run, and with 75 when
 * the database is away. */
#include "postgres/db/casts.h"
#include "stages/fit/elsewhere.h"
#include "stages/fit/settle.h"
#include "stages/fit/tables.h"
#include "stages/fit/trials.h"

static Fit fit_under(Fit shared, const json_t *tables)
{
    shared.tables = tables;
    shared.recipe = binding_new(shared.task->recipe);
    shared.current = shared.task->current ? binding_new(shared.task->current) : NULL;
    return shared;
}

static gboolean fit_reads(const Fit *fit, Side side, const Relation *relation)
{
    return fit && (binding_reads(fit->recipe, side, relation) ||
                   (fit->current && binding_reads(fit->current, side, relation)));
}

/* Lists the relations to lock before the snapshot. */
static void list_locks(const Fit *fit, const Fit *target)
{
    for (guint i = 0; i < fit->relations->len; i++) {
        const Relation *relation = fit->relations->pdata[i];
        gboolean mapped =
            fit_reads(fit, MAPPED_TABLES, relation) || fit_reads(target, MAPPED_TABLES, relation);
        gboolean read = (mapped && !fit->plan->screening) ||
                        (fit->task->kind != REQUEST_RUN && fit_reads(fit, OWN_TABLES, relation));
        if (read)
            json_array_append_new(fit->plan->relations, json_string(relation->qualified));
    }
}

static GPtrArray *find_relations(const Fit *fit)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    binding_add_names(fit->recipe, fit->task->tables, names);
    if (fit->current)
        binding_add_names(fit->current, fit->task->target, names);
    size_t i;
    json_t *tables;
    json_array_foreach (fit->task->also_on, i, tables)
        binding_add_names(fit->current, tables, names);
    const char *name;
    json_t *dataset;
    json_object_foreach (fit->task->keeps_results ? fit->datasets : NULL, name, dataset)
        binding_add_names(fit->recipe, json_object_get(dataset, "tables"), names);
    if (fit->task->dataset)
        binding_add_names(fit->recipe, json_object_get(fit->task->dataset, "tables"), names);
    return db_begin(fit->db, NULL) ? relations_load(fit->db, names, FALSE) : NULL;
}

static void bind_and_check(Fit *fit, GPtrArray *relations)
{
    fit->relations = relations;
    binding_resolve(fit->recipe, relations, fit->tables);
    if (fit->current) {
        binding_resolve(fit->current, relations, fit->tables);
        g_free(casts_apply(fit->current));
    }
    char *casts = casts_apply(fit->recipe);
    if (casts) {
        g_free(fit->plan->casts);
        fit->plan->casts = casts;
    }
    check_tables(fit);
}

static void fit_stage(Job *job)
{
    g_autoptr(Task) task = task_load(job);
    g_autoptr(Plan) plan = plan_screened(job);
    g_autoptr(Db) db = db_new(job->settings);
    json_auto_t *datasets = settle_read_datasets(job, task);
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    Fit shared = {.job = job, .task = task, .db = db, .plan = plan, .datasets = datasets, .recipes = recipes};
    gboolean apart = task->keeps_results && (task->dataset || !json_equal(task->target, task->tables));
    g_auto(Fit) fit = fit_under(shared, task->tables);
    g_autoptr(GError) unsuited = NULL;
    g_auto(Fit) other = apart ? fit_on_dataset(&shared, task->dataset, task->target, &unsuited) : shared;
    if (unsuited)
        job_reject(job, CODE_BAD_PARAMETER, "%s", unsuited->message);
    Fit *target = apart ? &other : task->keeps_results ? &fit : NULL;
    db->seconds = job->settings->database.count_seconds;
    g_autoptr(GPtrArray) relations = find_relations(&fit);
    db_record(job, db);
    if (!relations || !db_mark(db)) {
        db_report(job, db, NULL, NULL);
        return;
    }
    fit.relations = relations;
    if (!settle_task(&fit, task))
        return;
    bind_and_check(&fit, relations);
    if (apart && !job_failed(job))
        bind_and_check(&other, relations);
    if (job_failed(job))
        return;
    plan_trials(&fit, target);
    list_locks(&fit, target);
    if (plan->result)
        plan_publish(job, plan);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "fit", "Checks a job's queries against their tables, and plans its trials.",
                    fit_stage);
}
