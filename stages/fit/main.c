/* fit: checks a job's queries against their tables, and plans its trials and what must hold of them.
 *
 * Reads task.json, script-cuts.json and what earlier passes left (see passes.h). Reads the tables' rows only
 * to draw a sample, or to see whether it needs one. Writes plan.json, and task.json again (see settle.h).
 * Exits as job_main() says: with 1 when a table or column is missing or a query cannot run, and with 75 when
 * the database is away. */
#include "postgres/db/casts.h"
#include "stages/fit/databases.h"
#include "stages/fit/elsewhere.h"
#include "stages/fit/settle.h"
#include "stages/fit/tables.h"
#include "stages/fit/trials.h"

static void bind_and_check(Fit *fit)
{
    binding_resolve(fit->recipe, fit->relations, fit->tables);
    if (fit->current) {
        binding_resolve(fit->current, fit->relations, fit->tables);
        g_free(casts_apply(fit->current));
    }
    char *casts = casts_apply(fit->recipe);
    if (casts) {
        g_free(fit->plan->casts);
        fit->plan->casts = casts;
    }
    check_tables(fit);
}

/* `target` is as for plan_trials(). */
static void plan_job(Fit *fit, Fit *target)
{
    Plan *plan = fit->plan;
    bind_and_check(fit);
    if (target && target != fit && !job_failed(fit->job))
        bind_and_check(target);
    if (job_failed(fit->job))
        return;
    plan_trials(fit, target);
    if (fit->task->kind != REQUEST_RUN)
        fit_lock(fit, OWN_TABLES, TRUE);
    if (!plan->screening)
        fit_lock(fit, MAPPED_TABLES, TRUE);
    if (!plan->screening && target)
        fit_lock(target, MAPPED_TABLES, TRUE);
    if (plan->result)
        plan_publish(fit->job, plan);
}

static void plan_with_target_apart(Fit *fit, Task *task)
{
    g_autoptr(GError) unsuited = NULL;
    g_auto(Fit) target = fit_on_dataset(fit, task->dataset, task->target, &unsuited);
    if (unsuited)
        job_reject(fit->job, CODE_BAD_PARAMETER, "%s", unsuited->message);
    else if (databases_enter(&target, task->dataset) && settle_dataset(&target, task))
        plan_job(fit, &target);
}

static void fit_stage(Job *job)
{
    g_autoptr(Task) task = task_load(job);
    g_autoptr(Plan) plan = plan_screened(job);
    g_autoptr(GHashTable) databases = databases_new();
    json_auto_t *datasets = settle_read_datasets(job, task);
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    g_auto(Fit) fit = {.job = job,
                       .task = task,
                       .plan = plan,
                       .databases = databases,
                       .datasets = datasets,
                       .recipes = recipes,
                       .tables = task->tables,
                       .recipe = binding_new(task->recipe),
                       .current = task->current ? binding_new(task->current) : NULL};
    if (!databases_enter(&fit, NULL) || !settle_timezone(&fit, task))
        return;
    if (task->keeps_results && (task->dataset || !json_equal(task->target, task->tables)))
        plan_with_target_apart(&fit, task);
    else if (settle_dataset(&fit, task))
        plan_job(&fit, task->keeps_results ? &fit : NULL);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "fit", "Checks a job's queries against their tables, and plans its trials.",
                    fit_stage);
}
