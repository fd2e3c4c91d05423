#include "stages/lint/dataset.h"

#include "core/request/dataset.h"
#include "core/request/parameters.h"
#include "core/spool/catalog.h"
#include "core/spool/summary.h"

static gboolean find_dataset(Job *job, Task *task, const char *name, const json_t *tables, const char *key)
{
    if (json_object_size(tables) > 0) {
        job_hint(job_reject(job, CODE_MIXED_DATASETS,
                            "\"dataset\" and \"%s\" cannot both say which tables to read", key),
                 "Give one of them.");
        return FALSE;
    }
    g_autoptr(GError) error = NULL;
    if ((task->dataset = catalog_dataset(job->spool, name, &error)))
        return TRUE;
    if (outcome_of_error(error) != OUTCOME_REJECT)
        die_error(error);
    job_reject(job, CODE_UNKNOWN_DATASET, "%s", error->message);
    return FALSE;
}

gboolean settle_run(Job *job, Task *task, const Request *request)
{
    Recipe *recipe = task->recipe;
    gboolean is_malformed = job_failed(job);
    if (request->dataset && !find_dataset(job, task, request->dataset, request->tables, "tables"))
        return FALSE;
    Dataset dataset = dataset_read(task->dataset);
    json_put_text(job->reply, "dataset", dataset.name);
    g_autoptr(GError) error = NULL;
    if (!dataset_apply(&dataset, recipe, &error))
        job_reject(job, CODE_BAD_PARAMETER, "%s", error->message);
    json_auto_t *usual = json_copy(recipe->values);
    const char *name;
    json_t *value;
    json_object_foreach (request->parameters, name, value) {
        g_autoptr(GError) problem = NULL;
        if (json_is_null(value) || parameters_set(recipe->parameters, recipe->values, name, value, &problem))
            continue;
        job_reject(job, CODE_BAD_PARAMETER, "%s", problem->message);
        return FALSE;
    }
    gboolean is_usual = json_equal(usual, recipe->values);
    json_put(job->record, "other_values", is_usual ? NULL : json_true());
    return is_usual && !is_malformed;
}

const json_t *finding_for_rewrite(const json_t *summary, const Request *request)
{
    json_auto_t *in_reach = json_pack("{s[]}", "findings");
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (!request->target_dataset ||
            g_strcmp0(json_text(finding, "dataset"), request->target_dataset) == 0)
            json_array_append(json_object_get(in_reach, "findings"), finding);
    return summary_finding_to_answer(in_reach, NULL);
}

gboolean settle_target_dataset(Job *job, Task *task, const Request *request, const json_t *open)
{
    /* A candidate that was written from a brief may repeat the finding's tables as its target. That counts as
     * naming no target. */
    gboolean follows = json_object_size(request->target) == 0 ||
                       json_equal(request->target, json_object_get(open, "tables"));
    const char *name = request->target_dataset ? request->target_dataset
                       : follows               ? json_text(open, "dataset")
                                               : NULL;
    if (name && find_dataset(job, task, name, follows ? NULL : request->target, "target") &&
        task->kind == REQUEST_CANDIDATE)
        json_put_text(job->record, "target_dataset", name);
    return name != NULL;
}
