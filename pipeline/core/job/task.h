/* task.json: the request with every default filled in, and all that the job needs from the store. The lint
 * stage writes it, and no later stage reads the request. */
#pragma once

#include "core/job/job.h"
#include "core/request/recipe.h"

typedef struct {
    RequestKind kind;
    char *analysis; /* NULL for a first save */
    int version;    /* the version to run, or the one being replaced; 0 for a first save */
    gboolean dry_run;
    Recipe *recipe;    /* the new recipe, or for a run the saved one */
    Recipe *current;   /* the version being replaced; NULL for a first save and for a run */
    int compared_with; /* the older version that `current` is instead (see core/guards/source.h), or 0 */
    /* A table map, never NULL: what a run runs on, or the new version's `tables`. It names
     * only tables that were asked for or, when inherited, that `recipe` still reads. */
    json_t *tables;
    /* Whether the reports must stay as they are: for a candidate, and for an edit that gives no reason to
     * change them while a finding is open. */
    gboolean keeps_results;
    json_t *target;        /* the table map on which the versions are compared; NULL unless `keeps_results` */
    json_t *also_on;       /* a candidate's list of other table maps that the analysis runs on; may be NULL */
    char *changes_results; /* an edit's reason; may be NULL */
    /* The dataset (see dataset.h) that a run is on, or that is a rewrite's target; else NULL. The fit stage
     * fills in `tables` or `target` from it. */
    json_t *dataset;
    gboolean default_tables; /* the result will become latest/, of the analysis or of a run's dataset */
    char *finding, *note;    /* a candidate's; either may be NULL */
    gboolean reduce_rows;    /* a candidate that must meet limits.movement_rows on its target */
    gboolean reduce_time;    /* a candidate that must be faster there than the current version */
    /* For a run on the default tables: the last good one, {job, time, version}, else NULL. Its facts are in
     * JOB_PREVIOUS_FACTS if they could be found. */
    json_t *last_good_run;
} Task;

/* Its `target`, or NULL if that is in another database, where the same names mean other tables. */
const json_t *task_target_here(const Task *task);

/* The number of the version that `current` is. */
static inline int task_current_version(const Task *task)
{
    return task->compared_with ? task->compared_with : task->version;
}

/* Refuses a request that cannot be compared, since the current version fails. Returns the reason. */
json_t *task_reject_current(Job *job, const Task *task, const char *cause);

/* Refuses a recipe whose name is the analysis `holder`'s. */
void task_reject_name(Job *job, const char *name, const char *holder);

/* Also overrides the job's settings with the recipe's thresholds and time zone, and with the database of a
 * run's dataset. */
Task *task_load(const Job *job);
void task_publish(const Job *job, const Task *task);

void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)
