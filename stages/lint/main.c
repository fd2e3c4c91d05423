/* lint: refuses what can be refused without a database.
 *
 * Reads request.json, the saved versions and the catalog. Checks the request's shape, filenames, SQL and
 * script. Writes task.json, the code's literals, and a copy of the last good run's facts. Exits as job_main()
 * says. */
#include "stages/lint/checks.h"
#include "stages/lint/filenames.h"
#include "stages/lint/guards.h"
#include "stages/lint/properties.h"
#include "stages/lint/resolve.h"
#include "stages/lint/shape.h"

static void check_recipe(Job *job, const Task *task)
{
    check_properties(job, task);
    if (!check_filenames(job, task->recipe))
        return;
    check_queries(job, task->recipe);
    check_guards(job, task->recipe);
    check_script(job, task->recipe);
    if (task->keeps_results)
        check_same_outputs(job, task);
}

static void lint(Job *job)
{
    json_auto_t *json = read_request(job);
    if (!json)
        return;
    Request request = request_read(json);
    json_put_text(job->record, "author", request.author);
    json_put_text(job->record, "reason", request.reason);
    g_autoptr(Task) task = resolve_task(job, &request);
    /* A saved version was checked when it was saved. */
    if (task->kind != REQUEST_RUN)
        check_recipe(job, task);
    /* A regular run on a dataset needs task.json even if it failed here, so that the commit stage can mark
     * that dataset's report as stale. */
    if (job_failed(job) && !(task->kind == REQUEST_RUN && task->dataset && task->default_tables))
        return;
    json_put(job->reply, "tables", task->tables);
    json_put(job->reply, "parameters", task->recipe->parameters ? task->recipe->values : NULL);
    if (task->kind == REQUEST_CANDIDATE)
        json_put(job->reply, "target", task->target);
    json_put(job->record, "default_tables", json_boolean(task->default_tables));
    task_publish(job, task);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "lint", "Checks a request's shape, filenames, SQL and script.", lint);
}
