#include "stages/testrun/attempt.h"

#include <sys/stat.h>

#include "core/base/text.h"
#include "stages/testrun/diagnosis.h"
#include "stages/testrun/outputs.h"

static void failure_free(gpointer data)
{
    Failure *failure = data;
    g_free(failure->summary);
    g_free(failure->detail);
    g_free(failure->hint);
    g_free(failure);
}

Failure *attempt_fail(Attempt *attempt, Code code, char *summary, char *hint)
{
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){.code = code, .summary = summary, .hint = hint};
    g_ptr_array_add(attempt->failures, failure);
    return failure;
}

static char *path_in(const Attempt *attempt, const char *part, const char *filename)
{
    return jobdir_trial_path(attempt->job->dir, attempt->name, part, filename);
}

static void require_inputs_opened(Attempt *attempt)
{
    for (guint i = 0; i < attempt->trial->inputs->len; i++) {
        const PlanInput *input = attempt->trial->inputs->pdata[i];
        if (!attempt->script->opened[i])
            attempt_fail(attempt, CODE_INPUT_NOT_OPENED,
                         g_strdup_printf("never opened the input \"%s\"", input->filename),
                         g_strdup("Read it from DATA_DIR and use it, or take it out of `inputs`."));
    }
}

static gboolean collect(Script *script, int outputs, int cwd)
{
    Attempt *attempt = script->owner;
    g_autofree char *log = path_in(attempt, TRIAL_LOG, NULL);
    g_autoptr(GError) error = NULL;
    if (!file_publish(log, script->log->str, script->log->len, PUBLISH_PLAIN, &error))
        die_error(error);
    if (script->ending == SCRIPT_SUCCEEDED)
        outputs_collect(attempt, outputs, cwd);
    else
        diagnose_ending(attempt);
    if (attempt->trial->role != ROLE_ORIGINAL || attempt->rerun)
        return TRUE;
    if (script->ending == SCRIPT_SUCCEEDED)
        require_inputs_opened(attempt);
    /* A script that fails on its own tables is rejected whatever the other trials do, so they are
     * cancelled. */
    return attempt->failures->len == 0;
}

Attempt *attempt_new(const Job *job, const Task *task, const Trial *trial, const Fetched *fetched,
                     const char *name, RerunKind rerun)
{
    const FetchedTrial *inputs = fetched_find(fetched, trial->name);
    Attempt *attempt = g_new(Attempt, 1);
    *attempt = (Attempt){.job = job,
                         .trial = trial,
                         .name = g_strdup(name),
                         .rerun = rerun,
                         .recipe = trial_recipe(trial, task),
                         .skipped = inputs ? inputs->skipped : "its inputs were not fetched",
                         .input_rows = inputs ? inputs->rows : 0,
                         .failures = g_ptr_array_new_with_free_func(failure_free)};
    job_remove_trial(job, name, TRIAL_OUTPUTS);
    job_remove_trial(job, name, TRIAL_LOG);
    if (!inputs || inputs->skipped)
        return attempt;
    Script *script = attempt->script = script_new_run(attempt->recipe->script, rerun == RERUN_RESEEDED);
    script->clock = text_parse_time(inputs->snapshot_time);
    if (script->clock < 0)
        die(OUTCOME_FAULT, "%s has no snapshot_time", JOB_FETCHED);
    json_put_text(script->task, "timezone", trial->timezone);
    json_put(script->task, "parameters", trial->parameters);
    json_put(script->task, "lifted", trial->lifted);
    if (trial->role == ROLE_REFERENCE) {
        script->memory_mb = job->settings->limits.reference_memory_mb;
        script->most_seconds = job->settings->limits.reference_seconds;
    }
    script->collect = collect;
    script->owner = attempt;
    for (guint i = 0; i < trial->inputs->len; i++) {
        const PlanInput *input = trial->inputs->pdata[i];
        g_ptr_array_add(script->inputs,
                        jobdir_trial_path(job->dir, trial->name, TRIAL_INPUTS, input->filename));
    }
    return attempt;
}

static gboolean same_input(const char *a, const char *b)
{
    struct stat first, second;
    return g_str_equal(strrchr(a, '/'), strrchr(b, '/')) && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static gboolean same_work(const Attempt *a, const Attempt *b)
{
    if (!json_equal(a->script->task, b->script->task) || a->script->inputs->len != b->script->inputs->len)
        return FALSE;
    for (guint i = 0; i < a->script->inputs->len; i++)
        if (!same_input(a->script->inputs->pdata[i], b->script->inputs->pdata[i]))
            return FALSE;
    return TRUE;
}

static void link_from_twin(const Attempt *attempt, const char *part, const char *filename)
{
    g_autofree char *from = path_in(attempt->twin, part, filename);
    g_autofree char *to = path_in(attempt, part, filename);
    if (file_exists(from))
        job_link(from, to);
}

static void attempt_end(Attempt *attempt)
{
    attempt->ended = TRUE;
    if (attempt_source(attempt)->script->ending == SCRIPT_CANCELLED)
        attempt->skipped = "the script had failed on its own tables";
    if (!attempt->twin || attempt->skipped)
        return;
    link_from_twin(attempt, TRIAL_LOG, NULL);
    for (guint i = 0; i < attempt->recipe->outputs->len; i++)
        link_from_twin(attempt, TRIAL_OUTPUTS, attempt->recipe->outputs->pdata[i]);
}

Attempt *attempts_find(const GPtrArray *attempts, const Trial *trial)
{
    for (guint i = 0; i < attempts->len; i++)
        if (((const Attempt *)attempts->pdata[i])->trial == trial)
            return attempts->pdata[i];
    return NULL;
}

/* The sort is stable, so of two twins the one that was planned first, such as `original`, is the one that
 * runs. */
static int longest_first(gconstpointer a, gconstpointer b)
{
    const Attempt *first = *(Attempt *const *)a, *second = *(Attempt *const *)b;
    return (first->input_rows < second->input_rows) - (first->input_rows > second->input_rows);
}

gboolean attempts_run(Job *job, Sandbox *sandbox, GPtrArray *due)
{
    g_ptr_array_sort(due, longest_first);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (guint i = 0; i < due->len; i++) {
        Attempt *attempt = due->pdata[i];
        for (guint j = 0; j < i && !attempt->twin; j++)
            if (same_work(attempt, due->pdata[j]))
                attempt->twin = due->pdata[j];
        if (!attempt->twin)
            g_ptr_array_add(scripts, attempt->script);
    }
    if (scripts->len && !sandbox_run_for_job(sandbox, scripts, job))
        return FALSE;
    for (guint i = 0; i < due->len; i++)
        attempt_end(due->pdata[i]);
    return TRUE;
}

gboolean attempt_failed(const Attempt *attempt)
{
    return !attempt->skipped && attempt_source(attempt)->failures->len > 0;
}

gboolean attempt_passed(const Attempt *attempt)
{
    return !attempt->skipped && !attempt_failed(attempt);
}

void attempt_record(const Attempt *attempt, Tested *tested)
{
    TrialResult result = {.name = attempt->name,
                          .rerun = attempt->rerun,
                          .rerun_of = attempt->rerun ? attempt->trial->name : NULL,
                          .status = TRIAL_SKIPPED,
                          .error = attempt->skipped};
    const Attempt *source = attempt_source(attempt);
    const Failure *failure = attempt_failed(attempt) ? source->failures->pdata[0] : NULL;
    g_autofree char *error = failure ? g_strconcat("the script ", failure->summary, NULL) : NULL;
    if (!attempt->skipped) {
        result.status = failure ? TRIAL_FAILED : TRIAL_PASSED;
        result.error = error;
        result.code = failure ? failure->code : CODE_NONE;
        result.seconds = source->script->seconds;
        result.same_as = attempt->twin ? attempt->twin->trial->name : NULL;
        result.used_randomness = json_flag(source->script->report, "used_randomness");
        result.random_line = (int)CLAMP(json_count(source->script->report, "random_line"), 0, G_MAXINT);
        result.pictures = (guint)json_count(source->script->report, "pictures");
        result.blank_pictures = (guint)json_count(source->script->report, "blank_pictures");
    }
    tested_add(tested, &result);
}

void attempt_free(Attempt *attempt)
{
    g_clear_pointer(&attempt->script, script_free);
    g_ptr_array_unref(attempt->failures);
    g_free(attempt->name);
    g_free(attempt);
}
