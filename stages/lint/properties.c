#include "stages/lint/properties.h"

#include <string.h>

#include "core/base/text.h"
#include "core/request/naming.h"
#include "core/request/parameters.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "postgres/sql/placeholders.h"

enum {
    MAX_TAGS = 20
};

Recipe *recipe_inheriting(const json_t *request, const json_t *stored)
{
    json_auto_t *whole = json_object();
    /* A stored version of format 1 has no "timezone", and runs in UTC. */
    json_put_text(whole, "timezone", stored ? "UTC" : NULL);
    json_copy_keys(
        whole, stored,
        (const char *[]){"name", "tags", "schedule", "thresholds", "timezone", "parameters", "checks", NULL});
    json_object_update(whole, (json_t *)request);
    return recipe_from_json(whole);
}

static void reject_value(Job *job, Code code, const char *key, const char *rule, const json_t *value)
{
    g_autofree char *json = json_line(value), *shown = text_one_line(json, 80);
    job_reject(job, code, "\"%s\" must be %s, but is %s", key, rule, shown);
}

static void reject_text(Job *job, Code code, const char *key, const char *rule, const char *text)
{
    json_auto_t *value = json_from_text(text);
    reject_value(job, code, key, rule, value);
}

static void check_name(Job *job, const Task *task, const char *name)
{
    if (!name_is_valid(name) || store_is_id(name) || spool_is_job_id(name)) {
        reject_text(job, CODE_BAD_NAME, "name", NAME_RULE ", and unlike an id", name);
        return;
    }
    g_autofree char *holder = catalog_resolve(job->spool, name);
    if (store_is_id(holder) && g_strcmp0(holder, task->analysis) != 0)
        task_reject_name(job, name, holder);
}

static void check_tags(Job *job, const json_t *tags)
{
    if (!json_is_array(tags) || json_array_size(tags) > MAX_TAGS) {
        reject_value(job, CODE_WRONG_TYPE, "tags", "a list of at most 20 names", tags);
        return;
    }
    size_t i;
    json_t *tag;
    json_array_foreach (tags, i, tag) {
        g_autofree char *key = g_strdup_printf("tags[%zu]", i);
        if (!name_is_valid(json_string_value(tag)))
            reject_value(job, CODE_BAD_NAME, key, NAME_RULE, tag);
    }
}

static void check_thresholds(Job *job, json_t *thresholds)
{
    const char *name;
    json_t *value;
    json_object_foreach (thresholds, name, value) {
        g_autofree char *key = g_strconcat("thresholds.", name, NULL);
        if (!json_is_number(value) || json_number_value(value) < 0 || json_number_value(value) > 86400)
            reject_value(job, CODE_WRONG_TYPE, key, "a number from 0 to 86400", value);
    }
}

/* The parameters that a recipe's SQL uses, as keys. Reports any other `:name` unless `job` is NULL. */
static json_t *find_placeholders(Job *job, const Recipe *recipe)
{
    json_t *used = json_object();
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        json_auto_t *met = json_object();
        g_free(placeholders_fill(input->sql, recipe->parameters, NULL, met));
        json_object_update(used, met);
        const char *name;
        json_t *unused;
        json_object_foreach (met, name, unused) {
            if (!job || json_object_get(recipe->parameters, name))
                continue;
            json_t *reason =
                job_reject(job, CODE_BAD_PARAMETER, "the query for %s uses :%.70s, which is not declared",
                           input->filename, name);
            job_hint(job_locate(reason, input->filename, 0, 0),
                     "Declare it in \"parameters\", with a \"type\" and a \"default\".");
            break;
        }
    }
    return used;
}

/* Rejects a candidate that no longer uses a parameter. This goes by the parameter's name, because trials with
 * other values are not sure to reveal it. */
static void check_still_used(Job *job, const Task *task, const json_t *used)
{
    json_auto_t *before = find_placeholders(NULL, task->current);
    const char *name;
    json_t *unused;
    json_object_foreach (before, name, unused)
        if (!json_object_get(used, name) && !strstr(task->recipe->script, "PARAMETERS"))
            job_hint(job_reject(job, CODE_PARAMETER_IGNORED,
                                "the current version uses the parameter \"%s\", and the candidate does not",
                                name),
                     "Write :%s in the SQL, rather than its value.", name);
}

static void check_rewrite(Job *job, const Task *task, const json_t *used)
{
    const Recipe *new = task->recipe, *old = task->current;
    if (g_strcmp0(new->timezone, old->timezone ? old->timezone : "UTC") != 0)
        job_hint(job_reject(job, CODE_BAD_TIMEZONE, "a candidate cannot change \"timezone\""),
                 "Leave it out, or send an edit.");
    if (new->parameters != old->parameters && !json_equal(new->parameters, old->parameters))
        job_hint(job_reject(job, CODE_BAD_PARAMETER, "a candidate cannot change \"parameters\""),
                 "Leave them out, or send an edit.");
    check_still_used(job, task, used);
}

void check_properties(Job *job, const Task *task)
{
    const Recipe *recipe = task->recipe;
    if (recipe->name)
        check_name(job, task, recipe->name);
    if (recipe->tags)
        check_tags(job, recipe->tags);
    if (recipe->schedule &&
        !g_strv_contains((const char *[]){"weekly", "monthly", "off", NULL}, recipe->schedule))
        reject_text(job, CODE_WRONG_TYPE, "schedule", "daily, weekly, monthly or off", recipe->schedule);
    if (recipe->timezone && !timezone_is_known(recipe->timezone))
        reject_text(job, CODE_BAD_TIMEZONE, "timezone", TIMEZONE_RULE, recipe->timezone);
    check_thresholds(job, recipe->thresholds);
    g_autoptr(GError) error = NULL;
    if (!parameters_check(recipe->parameters, &error))
        job_reject(job, CODE_BAD_PARAMETER, "%s", error->message);
    json_auto_t *used = find_placeholders(job, recipe);
    if (task->kind == REQUEST_CANDIDATE && task->current)
        check_rewrite(job, task, used);
    if (job_failed(job))
        return;
    json_put_text(job->record, "analysis_name", recipe->name);
    json_put(job->record, "tags", recipe->tags);
    json_put_text(job->record, "schedule", recipe->schedule);
}

gboolean check_not_archived(Job *job, const json_t *summary)
{
    const char *label = json_text_or(summary, "name", json_text(summary, "id"));
    if (json_flag(summary, "archived"))
        job_hint(job_reject(job, CODE_ARCHIVED, "the analysis %s is archived", label),
                 "`assay restore %s` brings it back.", label);
    return !json_flag(summary, "archived");
}
