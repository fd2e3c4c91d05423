#include "core/job/task.h"

const json_t *task_target_here(const Task *task)
{
    return json_text(task->dataset, "database") ? NULL : task->target;
}

json_t *task_reject_current(Job *job, const Task *task, const char *cause)
{
    return job_hint(job_reject(job, CODE_CURRENT_VERSION_FAILS,
                               "the %s is not at fault, but there is nothing to compare it with: in the "
                               "current version, v%d, %s",
                               task->kind == REQUEST_CANDIDATE ? "candidate" : "edit",
                               task_current_version(task), cause),
                    "send it as an edit: a recipe with `replaces`, no `optimization`, and the reason in "
                    "`changes_results`.");
}

void task_reject_name(Job *job, const char *name, const char *holder)
{
    job_hint(job_reject(job, CODE_NAME_TAKEN, "the name \"%s\" belongs to the analysis %s", name, holder),
             "Add \"replaces\": \"%s\" to save its next version, or choose another name.", name);
}

static void adapt_settings(Settings *settings, const Task *task)
{
    json_auto_t *rules = json_pack("{sO*}", "findings", task->recipe->thresholds);
    settings_apply_rules(settings, rules);
    settings->database.timezone = g_intern_string(task->recipe->timezone);
    if (task->kind == REQUEST_RUN && json_text(task->dataset, "database")) {
        g_free(settings->database.conninfo);
        settings->database.conninfo = g_strdup(json_text(task->dataset, "database"));
    }
}

Task *task_load(const Job *job)
{
    json_auto_t *json = job_read(job, JOB_TASK);
    const json_t *current = json_object_get(json, "current");
    Task *task = g_new(Task, 1);
    *task = (Task){
        .kind = job->kind,
        .analysis = g_strdup(json_text(json, "analysis")),
        .version = (int)json_count(json, "version"),
        .compared_with = (int)json_count(json, "compared_with"),
        .dry_run = json_flag(json, "dry_run"),
        .recipe = recipe_from_json(json_object_get(json, "recipe")),
        .current = current ? recipe_from_json(current) : NULL,
        .tables = json_incref(json_object_get(json, "tables")),
        .keeps_results = job->kind == REQUEST_CANDIDATE || json_object_get(json, "target"),
        .target = json_incref(json_object_get(json, "target")),
        .also_on = json_incref(json_object_get(json, "also_on")),
        .changes_results = g_strdup(json_text(json, "changes_results")),
        .dataset = json_incref(json_object_get(json, "dataset")),
        .default_tables = json_flag(json, "default_tables"),
        .finding = g_strdup(json_text(json, "finding")),
        .note = g_strdup(json_text(json, "note")),
        .reduce_rows = json_flag(json, "reduce_rows"),
        .reduce_time = json_flag(json, "reduce_time"),
        .last_good_run = json_incref(json_object_get(json, "last_good_run")),
    };
    if (task->keeps_results && !task->target) /* a task in spool format 1 has no `target` */
        task->target = json_incref(task->tables);
    json_object_update(task->recipe->values, json_object_get(json, "parameters"));
    adapt_settings(job->spool->settings, task);
    return task;
}

void task_publish(const Job *job, const Task *task)
{
    json_auto_t *json = json_pack("{ss* si sb sO sb ss* ss* sb sO* so so*}", "analysis", task->analysis,
                                  "version", task->version, "dry_run", task->dry_run, "tables", task->tables,
                                  "default_tables", task->default_tables, "finding", task->finding, "note",
                                  task->note, "reduce_rows", task->reduce_rows, "last_good_run",
                                  task->last_good_run, "recipe", recipe_to_json(task->recipe), "current",
                                  task->current ? recipe_to_json(task->current) : NULL);
    json_put(json, "reduce_time", task->reduce_time ? json_true() : NULL);
    if (task->compared_with)
        json_object_set_new(json, "compared_with", json_integer(task->compared_with));
    json_put(json, "target", task->target);
    json_put(json, "also_on", task->also_on);
    json_put(json, "dataset", task->dataset);
    json_put(json, "parameters", task->recipe->parameters ? task->recipe->values : NULL);
    json_put_text(json, "changes_results", task->changes_results);
    job_write(job, JOB_TASK, json);
}

void task_free(Task *task)
{
    g_free(task->analysis);
    recipe_free(task->recipe);
    recipe_free(task->current);
    json_decref(task->tables);
    json_decref(task->target);
    json_decref(task->also_on);
    json_decref(task->dataset);
    g_free(task->changes_results);
    g_free(task->finding);
    g_free(task->note);
    json_decref(task->last_good_run);
    g_free(task);
}
