#include "stages/lint/resolve.h"

#include "core/base/text.h"
#include "core/request/tables.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"
#include "core/spool/trials.h"
#include "stages/lint/checks.h"
#include "stages/lint/dataset.h"
#include "stages/lint/guards.h"
#include "stages/lint/properties.h"

/* Reads a stored version into the task's `analysis` and `version`. NULL after a rejection. */
static json_t *read_stored(Job *job, Task *task, const char *id_or_name, int version)
{
    g_autofree char *id = catalog_resolve(job->spool, id_or_name);
    g_autofree char *shown = text_one_line(id, 60);
    g_autoptr(GError) error = NULL;
    json_t *stored = store_read_version(job->spool, shown, version, &error);
    if (!stored && outcome_of_error(error) != OUTCOME_REJECT)
        die_error(error);
    if (!stored) {
        gboolean known = store_current_version(job->spool, id) > 0;
        json_t *reason =
            job_reject(job, known ? CODE_UNKNOWN_VERSION : CODE_UNKNOWN_ANALYSIS, "%s", error->message);
        if (!known)
            job_hint(reason, "Use the id or the name from the reply that saved it, or from `assay list`.");
        return NULL;
    }
    task->analysis = g_strdup(id);
    task->version = (int)json_count(stored, "version");
    json_object_set_new(job->reply, "analysis", json_pack("{ss si}", "id", id, "version", task->version));
    return stored;
}

/* NULL while the job that first saved the analysis is still finishing. */
static json_t *read_summary(const Job *job, const char *id)
{
    g_autoptr(GError) error = NULL;
    json_t *summary = catalog_get(job->spool, id, &error);
    if (!summary && outcome_of_error(error) != OUTCOME_REJECT)
        die_error(error);
    return summary;
}

static void copy_previous_facts(const Job *job, const char *previous_job)
{
    g_autofree char *place = spool_find_job(job->spool, previous_job);
    if (!place)
        return;
    g_autofree char *dir = spool_path(job->spool, place), *name = trials_result_path(dir, TRIAL_FACTS);
    g_autofree char *source = g_build_filename(dir, name, NULL);
    g_autoptr(GMappedFile) facts = g_mapped_file_new(source, FALSE, NULL);
    g_autofree char *path = job_path(job, JOB_PREVIOUS_FACTS);
    g_autoptr(GError) error = NULL;
    if (facts && !file_publish(path, g_mapped_file_get_contents(facts), g_mapped_file_get_length(facts),
                               PUBLISH_PLAIN, &error))
        die_error(error);
}

static void set_tables(Task *task, json_t *tables)
{
    json_decref(task->tables);
    task->tables = tables;
}

static void note_acknowledged(Job *job, const json_t *summary, const char *dataset)
{
    json_auto_t *kinds = json_array();
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (json_object_get(finding, "acknowledged") && summary_finding_lasts(finding) &&
            g_strcmp0(json_text(finding, "dataset"), dataset) == 0)
            json_array_append(kinds, json_object_get(finding, "kind"));
    json_put(job->reply, "acknowledged", kinds);
}

static void resolve_run(Job *job, Task *task, const Request *request)
{
    json_auto_t *stored =
        request->analysis ? read_stored(job, task, request->analysis, request->version) : NULL;
    const char *id = task->analysis;
    json_auto_t *summary = stored ? read_summary(job, id) : NULL;
    if (!stored || !check_not_archived(job, summary))
        return;
    json_auto_t *defaults = tables_merge(NULL, request->dataset ? NULL : json_object_get(stored, "tables"));
    task->recipe = recipe_from_json(stored);
    set_tables(task, tables_merge(defaults, request->tables));
    task->default_tables = settle_run(job, task, request) && json_equal(task->tables, defaults) &&
                           task->version == store_current_version(job->spool, id);
    if (!task->default_tables)
        return;
    note_acknowledged(job, summary, request->dataset);
    task->last_good_run =
        json_incref(json_object_get(summary_state(summary, request->dataset), "last_good_run"));
    json_put(job->reply, "last_good_run", task->last_good_run);
    if (task->last_good_run)
        copy_previous_facts(job, json_text(task->last_good_run, "job"));
}

static void check_finding(Job *job, const char *finding)
{
    if (!finding || code_is_optimizable(code_named(finding)))
        return;
    const char *kinds[] = {code_name(CODE_DATA_MOVEMENT), code_name(CODE_SLOW_QUERY),
                           code_name(CODE_SLOW_SCRIPT), code_name(CODE_ASSUMPTION_BROKEN), NULL};
    g_autofree char *shown = text_one_line(finding, 60), *all = g_strjoinv(", ", (char **)kinds);
    job_hint(job_reject(job, CODE_UNKNOWN_FINDING,
                        "a rewrite cannot be for the finding \"%s\"; the nearest is \"%s\"", shown,
                        text_nearest(shown, kinds)),
             "Give one of %s, or leave \"finding\" out.", all);
}

static void warn_of_target(Job *job, const Task *task, const json_t *open)
{
    const json_t *found_on = json_object_get(open, "tables");
    g_autofree char *found = tables_describe(found_on), *target = tables_describe(task->target);
    if (json_object_size(found_on) > 0 && !json_equal(found_on, task->target))
        job_warn(job, CODE_FINDING_NOT_ADDRESSED,
                 "the %s finding on %s stays open: this candidate is checked on %s", json_text(open, "kind"),
                 found, target);
    else if (!open && json_object_size(task->target) == 0)
        job_hint(
            job_warn(job, CODE_NO_TARGET, "the candidate has no target, so it is checked on no large table"),
            "Name one in \"optimization\": {\"target\": {\"TABLE\": \"LARGE_TABLE\"}}.");
}

static void also_compare_on(Task *task, const json_t *tables)
{
    if (json_object_size(tables) == 0 || (!task->dataset && json_equal(tables, task->target)))
        return;
    size_t i;
    json_t *listed;
    json_array_foreach (task->also_on, i, listed)
        if (json_equal(listed, tables))
            return;
    if (!task->also_on)
        task->also_on = json_array();
    json_array_append_new(task->also_on, tables_merge(NULL, tables));
}

/* Lists the other tables on which the analysis is in use: those of its open findings, and its default ones.
 * The rewrite is compared on these too, whatever target the sender picks. Datasets are left to the fit
 * stage. */
static void list_tables_in_use(Task *task, const json_t *summary, const json_t *inherited)
{
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (code_is_optimizable(code_named(json_text(finding, "kind"))) && !json_text(finding, "dataset"))
            also_compare_on(task, json_object_get(finding, "tables"));
    also_compare_on(task, inherited);
}

static gboolean is_slowness(Code finding)
{
    return finding == CODE_SLOW_QUERY || finding == CODE_SLOW_SCRIPT;
}

/* Sets a candidate's finding and target. If the request leaves either out, it comes from the open finding.
 * The candidate must meet that finding's limit on rows or time, whichever finding the request names. */
static void resolve_target(Job *job, Task *task, const Request *request, const json_t *inherited)
{
    json_auto_t *summary = read_summary(job, task->analysis);
    const json_t *open = finding_for_rewrite(summary, request), *target = request->target;
    const char *named = request->finding;
    check_finding(job, named);
    Code open_kind = code_named(json_text(open, "kind")), named_kind = code_named(named);
    task->finding = g_strdup(named ? named : json_text(open, "kind"));
    task->note = g_strdup(request->note);
    task->reduce_rows = named_kind == CODE_DATA_MOVEMENT || open_kind == CODE_DATA_MOVEMENT;
    task->reduce_time = is_slowness(named_kind) || is_slowness(open_kind);
    if (json_object_size(target) > 0)
        task->target = tables_merge(NULL, target);
    else if (json_object_size(json_object_get(open, "tables")) > 0)
        task->target = tables_merge(NULL, json_object_get(open, "tables"));
    else
        task->target = tables_merge(NULL, json_object_size(task->tables) > 0 ? task->tables : inherited);
    task->keeps_results = TRUE;
    if (!settle_target_dataset(job, task, request, open))
        warn_of_target(job, task, open);
    list_tables_in_use(task, summary, inherited);
    if (json_equal(json_object_get(open, "tables"), task->target) && !json_flag(open, "at_least"))
        json_put(job->record, "rows_before", json_object_get(open, "rows"));
}

static void take_target_as_tables(Job *job, Task *task, const json_t *inherited)
{
    set_tables(task, json_incref(task->target));
    g_autofree char *now = tables_describe(task->target), *before = tables_describe(inherited);
    if (!g_str_equal(now, before))
        job_hint(
            job_warn(
                job, CODE_TABLES_FROM_TARGET,
                "the candidate has no \"tables\", so it takes its target: runs and latest/ will be on %s, "
                "rather than on %s",
                now, before),
            "Give \"tables\" to choose. {} means the tables that the SQL names.");
}

/* While a finding is open, an edit could be a rewrite that leaves out "optimization". So it is compared as
 * one, on the finding's tables too, unless it says why its results change. */
static void resolve_edit(Job *job, Task *task, const Request *request)
{
    const char *why = request->changes_results;
    task->changes_results = why && why[strspn(why, " \t\r\n")] ? g_strdup(why) : NULL;
    json_put_text(job->reply, "changes_results", task->changes_results);
    json_auto_t *summary = task->changes_results ? NULL : read_summary(job, task->analysis);
    const json_t *open = summary_finding_to_answer(summary, NULL);
    /* When an assumption is broken, the current results may be wrong, so the edit need not keep them. */
    if (!open || code_named(json_text(open, "kind")) == CODE_ASSUMPTION_BROKEN)
        return;
    task->keeps_results = TRUE;
    task->finding = g_strdup(json_text(open, "kind"));
    const json_t *found_on = json_object_get(open, "tables");
    task->target = tables_still_read(task->recipe, found_on);
    settle_target_dataset(job, task, request, open);
    if (json_object_size(task->target) == json_object_size(found_on))
        return;
    g_autofree char *tables = tables_describe(found_on);
    job_hint(
        job_reject(job, CODE_RESULTS_CHANGED,
                   "the edit no longer reads a table of the open %s finding, so it cannot be compared on %s",
                   task->finding, tables),
        "Go on reading that table by its name, or say why the results change, in \"changes_results\".");
}

static void check_base_version(Job *job, const Task *task, const Request *request)
{
    const char *key = request->base_version ? "base_version" : "version";
    int base = request->base_version ? request->base_version : request->version;
    if (base && base != task->version)
        job_hint(job_reject(job, CODE_STALE_VERSION, "\"%s\" is %d, but the current version of %s is %d", key,
                            base, task->analysis, task->version),
                 "Read the current version, and make the change on that.");
}

static void check_first_save(Job *job, const Request *request)
{
    if (job->kind == REQUEST_CANDIDATE)
        job_hint(job_reject(job, CODE_MISSING_KEY,
                            "\"replaces\" is missing: a candidate names the analysis that it rewrites"),
                 "Add \"replaces\": ID, or give `assay submit` the option --replaces ID.");
    else if (request->base_version || request->id)
        job_hint(
            job_reject(job, CODE_MISSING_KEY,
                       "\"replaces\" is missing, though \"%s\" speaks of a saved analysis",
                       request->id ? "id" : "base_version"),
            "Add \"replaces\": ID to save the next version, or leave that key out to save a new analysis.");
}

static void resolve_save(Job *job, Task *task, const Request *request)
{
    const char *id = request->replaces;
    const json_t *given = request->tables;
    task->dry_run = request->dry_run;
    task->default_tables = !task->dry_run;
    set_tables(task, tables_merge(NULL, given));
    if (!id)
        check_first_save(job, request);
    json_auto_t *stored = id ? read_stored(job, task, id, 0) : NULL;
    task->recipe = recipe_inheriting(request->json, stored);
    if (!stored)
        return;
    json_auto_t *summary = read_summary(job, task->analysis);
    check_not_archived(job, summary);
    task->current = recipe_from_json(stored);
    inherit_guards(job, task, stored);
    check_base_version(job, task, request);
    const json_t *inherited = json_object_get(stored, "tables");
    if (job->kind == REQUEST_CANDIDATE) {
        resolve_target(job, task, request, inherited);
        /* A dataset has a latest/ of its own, so the analysis's stays where it is. */
        if (!given && task->dataset)
            set_tables(task, tables_still_read(task->recipe, inherited));
        else if (!given)
            take_target_as_tables(job, task, inherited);
        return;
    }
    if (!given)
        set_tables(task, tables_still_read(task->recipe, inherited));
    resolve_edit(job, task, request);
}

Task *resolve_task(Job *job, const Request *request)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.kind = job->kind, .tables = json_object()};
    if (job->kind == REQUEST_RUN)
        resolve_run(job, task, request);
    else
        resolve_save(job, task, request);
    return task;
}
