/* fit: settle the SQL of every trial, and refuse what does not fit its tables before any row is moved. */
#include "stages/fit/tables.h"
#include "stages/fit/trials.h"

/* LOCK TABLE takes no other kind, and needs the right to read the whole relation. */
static void list_locks(Fit *fit)
{
    for (guint i = 0; i < fit->relations->len; i++) {
        const Relation *relation = fit->relations->pdata[i];
        gboolean read =
            binding_reads(fit->recipe, MAPPED_TABLES, relation) ||
            (fit->task->kind != REQUEST_RUN && binding_reads(fit->recipe, OWN_TABLES, relation)) ||
            (fit->current && (binding_reads(fit->current, OWN_TABLES, relation) ||
                              binding_reads(fit->current, MAPPED_TABLES, relation)));
        if (read && relation->readable && strchr("rpv", relation->kind))
            json_array_append_new(fit->plan->relations, json_string(relation->qualified));
    }
}

static GPtrArray *find_relations(Fit *fit)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    binding_add_names(fit->recipe, fit->task->tables, names);
    if (fit->current)
        binding_add_names(fit->current, NULL, names);
    GPtrArray *relations = db_begin(fit->db, NULL) ? relations_load(fit->db, names, FALSE) : NULL;
    if (!relations)
        return NULL;
    binding_resolve(fit->recipe, relations, fit->task->tables);
    if (fit->current)
        binding_resolve(fit->current, relations, fit->task->tables);
    return relations;
}

static void fit_stage(Job *job)
{
    g_autoptr(Task) task = task_load(job);
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(Db) db = db_new(job->settings);
    g_autoptr(Binding) recipe = binding_new(task->recipe);
    g_autoptr(Binding) current = task->kind == REQUEST_CANDIDATE ? binding_new(task->current) : NULL;
    Fit fit = {.job = job, .task = task, .db = db, .plan = plan, .recipe = recipe, .current = current};
    db->seconds = job->settings->database.count_seconds;
    g_autoptr(GPtrArray) relations = fit.relations = find_relations(&fit);
    db_record(job, db);
    if (!relations || !db_mark(db)) {
        db_report(job, db, NULL, NULL);
        return;
    }
    check_tables(&fit);
    if (job_failed(job))
        return;
    list_locks(&fit);
    plan_trials(&fit);
    plan_publish(job, plan);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "fit", "Checks a job's queries against their tables, and plans its trials.",
                    fit_stage);
}
