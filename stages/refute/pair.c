#include "stages/refute/pair.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "postgres/rows/export.h"
#include "report/explain/explain.h"
#include "sandbox/sandbox.h"
#include "sandbox/variation.h"
#include "stages/refute/arena.h"

#define LEAST_SECONDS 0.2 /* for a script, however late it is */

const char *const PAIR_RESULT_NAMES[PAIR_RESULTS] = {"unusable", "same", "different"};

struct Pairs {
    Job *job;
    const Task *task;
    Plan *plan;
    Arena *arena;
    Settings limits; /* the job's, with a shorter time for a script. It borrows their strings */
    Sandbox *sandbox;
    gboolean keeps_jails;
    KeptJail *jails[2];     /* each version's */
    GPtrArray *unconfirmed; /* the trials that ran in one of those */
    gint64 clock;
    gint64 deadline; /* 0 for none */
    Tested *tested;
    json_t *by_inputs; /* from a digest of a version's inputs to its trial */
};

typedef struct {
    const Pairs *pairs;
    const char *name;
    TrialResult result;
} Run;

Pairs *pairs_new(Job *job, const Task *task)
{
    g_autoptr(Fetched) fetched = fetched_load(job);
    Pairs *pairs = g_new(Pairs, 1);
    *pairs = (Pairs){.job = job,
                     .task = task,
                     .plan = plan_load(job),
                     .arena = arena_new(),
                     .limits = *job->settings,
                     .clock = text_parse_time(fetched->snapshot_time),
                     .tested = tested_new(),
                     .by_inputs = json_object()};
    pairs->unconfirmed = arena_list(pairs->arena);
    pairs->sandbox = sandbox_new(&pairs->limits);
    return pairs;
}

void pairs_end_by(Pairs *pairs, gint64 deadline)
{
    pairs->deadline = deadline;
}

void pairs_keep_jails(Pairs *pairs)
{
    pairs->keeps_jails = TRUE;
}

static void end_jails(Pairs *pairs)
{
    pairs->keeps_jails = FALSE;
    for (int version = 0; version < 2; version++)
        g_clear_pointer(&pairs->jails[version], kept_jail_free);
}

void pairs_free(Pairs *pairs)
{
    end_jails(pairs);
    sandbox_free(pairs->sandbox);
    plan_free(pairs->plan);
    tested_free(pairs->tested);
    json_decref(pairs->by_inputs);
    arena_free(pairs->arena);
    g_free(pairs);
}

static const Recipe *recipe_of(const Pairs *pairs, int version)
{
    return version ? pairs->task->recipe : pairs->task->current;
}

static char *path_in(const Pairs *pairs, const char *trial, const char *part, const char *filename)
{
    return jobdir_trial_path(pairs->job->dir, trial, part, filename);
}

static void remove_part(const Pairs *pairs, const char *trial, const char *part)
{
    g_autofree char *path = path_in(pairs, trial, part, NULL);
    g_autoptr(GError) error = NULL;
    if (!tree_remove(path, &error))
        die_error(error);
}

static void make_part(const Pairs *pairs, const char *trial, const char *part)
{
    g_autofree char *path = path_in(pairs, trial, part, NULL);
    g_autoptr(GError) error = NULL;
    if (!dir_make(path, &error))
        die_error(error);
}

static void append_digest(GString *digests, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *digest = digest_file(path, &error);
    if (!digest)
        die_error(error);
    g_string_append(digests, digest);
}

/* Only an error that the rows raise is held against the candidate. */
static gboolean note_failed_query(Pairs *pairs, Pair *pair, int version, Db *db, const char *filename)
{
    const char *state = db->problem.sqlstate;
    if (version && (g_str_has_prefix(state, "22") || g_str_has_prefix(state, "21")))
        pair->lines = arena_printf(pairs->arena, "the candidate's query for %s fails: %s", filename,
                                   db->problem.message);
    return db_recover(db);
}

gboolean pair_fetch(Pairs *pairs, Pair *pair, int version, Db *db, const GPtrArray *queries)
{
    const Settings *settings = pairs->job->settings;
    const char *name =
        arena_printf(pairs->arena, JOB_SEARCH_TRIAL "%zu", json_object_size(pairs->by_inputs) + 1);
    g_autoptr(GString) digests = g_string_new(version ? "candidate" : "current");
    remove_part(pairs, name, NULL);
    make_part(pairs, name, TRIAL_INPUTS);
    EACH (RecipeInput, input, recipe_of(pairs, version)->inputs) {
        g_autofree char *path = path_in(pairs, name, TRIAL_INPUTS, input->filename);
        Export export = {.sql = queries->pdata[input_index],
                         .path = path,
                         .timezone = settings->database.timezone,
                         .max_rows = 2 * settings->limits.input_rows,
                         .max_bytes = megabytes(settings->limits.input_mb)};
        ExportStatus status = export_rows(db, &export);
        if (status != EXPORT_DONE) {
            remove_part(pairs, name, NULL);
            return status == EXPORT_FAILED ? note_failed_query(pairs, pair, version, db, input->filename)
                                           : db_abandon(db);
        }
        append_digest(digests, path);
    }
    if (json_object_get(pairs->by_inputs, digests->str))
        remove_part(pairs, name, NULL);
    else
        json_put_text(pairs->by_inputs, digests->str, name);
    pair->trials[version] = json_text(pairs->by_inputs, digests->str);
    return TRUE;
}

/* What lies in `outputs` is the script's, and may be anything. */
static gboolean keep_report(const Run *run, int outputs, const char *filename)
{
    g_auto(Fd) fd = openat(outputs, filename, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > megabytes(run->pairs->limits.limits.report_mb))
        return FALSE;
    g_autofree char *path = path_in(run->pairs, run->name, TRIAL_OUTPUTS, filename);
    g_autoptr(GError) error = NULL;
    if (!file_copy_from(fd, path, (size_t)status.st_size, &error))
        die_error(error);
    return TRUE;
}

static gboolean collect(Script *script, int outputs, G_GNUC_UNUSED int cwd)
{
    Run *run = script->owner;
    run->result.status = script->ending == SCRIPT_SUCCEEDED   ? TRIAL_PASSED
                         : json_text(script->report, "error") ? TRIAL_FAILED
                                                              : TRIAL_SKIPPED;
    run->result.error = json_text(script->report, "error");
    remove_part(run->pairs, run->name, TRIAL_OUTPUTS);
    make_part(run->pairs, run->name, TRIAL_OUTPUTS);
    EACH (char, output, run->pairs->task->recipe->outputs)
        if (run->result.status == TRIAL_PASSED && !keep_report(run, outputs, output))
            run->result.status = TRIAL_SKIPPED;
    return TRUE;
}

/* A version's script on the inputs of `trial`, with its reports going to the trial `name`. */
static Script *add_script(Pairs *pairs, GPtrArray *scripts, int version, const char *trial, const char *name)
{
    Script *script = script_new_run(recipe_of(pairs, version)->script, 0);
    const Trial *original = plan_first_in_role(pairs->plan, ROLE_ORIGINAL);
    json_put_text(script->task, "timezone", original->timezone);
    json_put(script->task, "parameters",
             recipe_of(pairs, version)->parameters ? recipe_of(pairs, version)->values : NULL);
    script->clock = pairs->clock;
    script->collect = collect;
    script->owner = ARENA_NEW(pairs->arena, Run, pairs, name, {.name = name, .status = TRIAL_SKIPPED});
    EACH (RecipeInput, input, recipe_of(pairs, version)->inputs)
        g_ptr_array_add(script->inputs, path_in(pairs, trial, TRIAL_INPUTS, input->filename));
    g_ptr_array_add(scripts, script);
    return script;
}

static void run_scripts(Pairs *pairs, const GPtrArray *scripts)
{
    double left = (double)(pairs->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
    if (pairs->deadline)
        pairs->limits.sandbox.script_seconds =
            MIN(pairs->job->settings->sandbox.script_seconds, MAX(left, LEAST_SECONDS));
    if (!scripts->len || job_failed(pairs->job) || !sandbox_run_for_job(pairs->sandbox, scripts, pairs->job))
        return;
    EACH (Script, script, scripts)
        tested_add(pairs->tested, &((const Run *)script->owner)->result);
}

static gboolean has_run(const Pairs *pairs, const char *trial)
{
    for (guint i = 0; i < pairs->tested->results->len; i++)
        if (g_str_equal(tested_at(pairs->tested, i)->name, trial))
            return TRUE;
    return FALSE;
}

static void forget(Pairs *pairs, const char *trial)
{
    for (guint i = pairs->tested->results->len; i-- > 0;)
        if (g_str_equal(tested_at(pairs->tested, i)->name, trial))
            g_array_remove_index(pairs->tested->results, i);
}

static void steer(Pairs *pairs, const Pair *pair, Script *script, const char *name, const char *way)
{
    g_autofree char *folder = path_in(pairs, name, NULL, NULL);
    g_autofree char *guide = path_in(pairs, pair->trials[1], NULL, NULL);
    variation_reorder(script, way,
                      plan_expected_of(pairs->plan, plan_first_in_role(pairs->plan, ROLE_ORIGINAL)),
                      pairs->task->recipe, guide, folder);
}

static void rerun(Pairs *pairs, const Pair *pair, RerunKind kind)
{
    int version = kind == RERUN_NUDGED;
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);
    gboolean is_late = pairs->deadline && g_get_monotonic_time() > pairs->deadline;
    for (const char *const *way = variation_ways(kind); *way && !is_late; way++) {
        const char *name = arena_printf(pairs->arena, "%s-%s-%s", pair->trials[version],
                                        pair->trials[!version] + strlen(JOB_SEARCH_TRIAL), *way);
        if (has_run(pairs, name))
            continue;
        Script *script = add_script(pairs, scripts, version, pair->trials[version], name);
        Run *run = script->owner;
        run->result.rerun = kind;
        run->result.rerun_of = pair->trials[version];
        if (kind == RERUN_REORDERED)
            steer(pairs, pair, script, name, *way);
        if (kind == RERUN_NUDGED)
            variation_of_numbers(script, *way, pairs->task->recipe);
    }
    run_scripts(pairs, scripts);
}

static void judge_output(Pairs *pairs, Pair *pair, const char *output)
{
    static const RerunKind IN_TURN[] = {RERUN_REORDERED, RERUN_NUDGED, RERUN_REPEATED};
    Rules rules = rules_from(pairs->job->settings);
    g_autofree char *version = g_strdup_printf("v%d", task_current_version(pairs->task));
    for (size_t next = 0;; next++) {
        g_autoptr(Verdict) verdict =
            verdict_of_trials(pairs->job, pairs->tested, pair->trials[0], pair->trials[1], output);
        g_autoptr(Explanation) explanation =
            verdict->differences->len ? explain(verdict, &rules, output, version, "candidate") : NULL;
        if (!explanation || (explanation->only_order && !pair->careful))
            return;
        while (next < G_N_ELEMENTS(IN_TURN) && !(pair->careful && verdict_wants(verdict, IN_TURN[next])))
            next++;
        if (next < G_N_ELEMENTS(IN_TURN)) {
            rerun(pairs, pair, IN_TURN[next]);
            continue;
        }
        pair->result = PAIR_DIFFERENT;
        pair->output = output;
        pair->lines = arena_printf(pairs->arena, "%s", g_strchug(explanation->lines));
        pair->differences = arena_json(pairs->arena, json_incref(explanation->differences));
        return;
    }
}

static const char *digest_of_report(const Pairs *pairs, const char *trial, const char *output)
{
    g_autofree char *path = path_in(pairs, trial, TRIAL_OUTPUTS, output);
    GString *digest = g_string_new(NULL);
    append_digest(digest, path);
    return arena_take(pairs->arena, g_string_free(digest, FALSE));
}

static void run_and_judge(Pairs *pairs, Pair *pair, gboolean afresh)
{
    pair->result = PAIR_UNUSABLE;
    if (!pair->trials[0] || (!pair->trials[1] && !pair->lines))
        return;
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func((GDestroyNotify)script_free);
    for (int version = 0; version < 2; version++) {
        const char *trial = pair->trials[version];
        if (afresh && g_ptr_array_remove(pairs->unconfirmed, (gpointer)trial))
            forget(pairs, trial);
        Script *script =
            trial && !has_run(pairs, trial) ? add_script(pairs, scripts, version, trial, trial) : NULL;
        if (script && !afresh && pairs->keeps_jails) {
            script->kept = &pairs->jails[version];
            list_add(pairs->unconfirmed, *script->kept ? trial : NULL);
        }
    }
    run_scripts(pairs, scripts);
    const TrialResult *candidate = pair->trials[1] ? tested_find(pairs->tested, pair->trials[1]) : NULL;
    if (tested_find(pairs->tested, pair->trials[0])->status != TRIAL_PASSED ||
        (candidate && candidate->status == TRIAL_SKIPPED))
        return;
    if (candidate && candidate->status == TRIAL_FAILED)
        pair->lines = arena_printf(pairs->arena, "the candidate's script fails: %s", candidate->error);
    pair->result = candidate && candidate->status == TRIAL_PASSED ? PAIR_SAME : PAIR_DIFFERENT;
    pair->page = "";
    EACH (char, output, pairs->task->recipe->outputs) {
        const char *digest = digest_of_report(pairs, pair->trials[0], output);
        pair->page = arena_printf(pairs->arena, "%s%s", pair->page, digest);
        if (pair->result == PAIR_SAME &&
            !g_str_equal(digest, digest_of_report(pairs, pair->trials[1], output)))
            judge_output(pairs, pair, output);
    }
}

void pair_judge(Pairs *pairs, Pair *pair)
{
    run_and_judge(pairs, pair, FALSE);
}

PairResult pair_confirm(Pairs *pairs, const Pair *pair)
{
    if (!list_has(pairs->unconfirmed, pair->trials[0]) && !list_has(pairs->unconfirmed, pair->trials[1]))
        return pair->result;
    Pair again = *pair;
    run_and_judge(pairs, &again, TRUE);
    if (again.result != PAIR_SAME)
        return again.result;
    end_jails(pairs);
    pairs_tidy(pairs, (const char *const[]){NULL});
    g_array_set_size(pairs->tested->results, 0);
    g_ptr_array_set_size(pairs->unconfirmed, 0);
    return PAIR_SAME;
}

void pairs_tidy(const Pairs *pairs, const char *const *kept)
{
    for (guint i = 0; i < pairs->tested->results->len; i++) {
        const TrialResult *result = tested_at(pairs->tested, i);
        if (!g_strv_contains(kept, result->name))
            remove_part(pairs, result->name, result->rerun ? NULL : TRIAL_OUTPUTS);
    }
}
