/* testrun: runs each trial's script in a fresh sandbox, side by side, and then the reruns that could change
 * the verdict.
 *
 * Reads task.json, plan.json, fetched.json (or fetching.json, while fetch still works) and each trial's
 * inputs. Writes each trial's outputs and script.log, tested.json, gain.json and kept.json. It removes the
 * inputs that history does not keep. Exits as job_main() says: with 1 when a script that must run fails, with
 * 75 when the sandbox is lost or the current version overruns its budget, and with 70 when this host can run
 * no sandbox. */
#include "core/base/text.h"
#include "core/job/gain.h"
#include "core/job/passes.h"
#include "sandbox/sandbox.h"
#include "stages/testrun/outputs.h"
#include "stages/testrun/recall.h"
#include "stages/testrun/reruns.h"

enum {
    POLL_MICROSECONDS = 10000
};

/* Runs each trial as soon as the fetch stage has accepted its inputs, until that stage is done (see
 * fetched.h). The empty trial is left for later, since it is seldom needed. FALSE when the sandbox fails. */
static gboolean run_while_fetching(Job *job, const Task *task, const Plan *plan, Sandbox *sandbox,
                                   GPtrArray *attempts)
{
    for (;;) {
        g_autoptr(Fetched) so_far = fetched_load_so_far(job);
        if (!so_far)
            return TRUE;
        g_autoptr(GPtrArray) due = g_ptr_array_new();
        for (guint i = 0; i < plan->trials->len; i++) {
            const Trial *trial = plan->trials->pdata[i];
            const FetchedTrial *inputs = fetched_find(so_far, trial->name);
            if (inputs && !inputs->skipped && !trial->screened && trial->role != ROLE_EMPTY &&
                !attempts_find(attempts, trial))
                g_ptr_array_add(due, attempt_new(job, task, trial, so_far, trial->name, RERUN_NONE));
        }
        g_ptr_array_extend(attempts, due, NULL, NULL);
        if (!due->len)
            g_usleep(POLL_MICROSECONDS);
        else if (!attempts_run(job, sandbox, due))
            return FALSE;
    }
}

/* The empty trial is needed only when the altered inputs left some report exactly as it was. */
static gboolean needs_empty_trial(const Plan *plan, const GPtrArray *attempts)
{
    const Attempt *original = attempts_find(attempts, plan_first_in_role(plan, ROLE_ORIGINAL)),
                  *altered = attempts_find(attempts, plan_first_in_role(plan, ROLE_ALTERED));
    return original && altered && attempt_passed(original) && attempt_passed(altered) &&
           outputs_share_any(original, altered);
}

static gboolean run_trials(Job *job, Sandbox *sandbox, const Plan *plan, const GPtrArray *attempts)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    Attempt *empty = attempts_find(attempts, plan_first_in_role(plan, ROLE_EMPTY));
    for (guint i = 0; i < attempts->len; i++) {
        Attempt *attempt = attempts->pdata[i];
        if (!attempt->skipped && !attempt->ended && attempt != empty)
            g_ptr_array_add(due, attempt);
    }
    if (!attempts_run(job, sandbox, due))
        return FALSE;
    if (!empty || empty->skipped)
        return TRUE;
    if (!needs_empty_trial(plan, attempts)) {
        empty->skipped = "it is needed only when altered inputs leave a report unchanged";
        return TRUE;
    }
    g_ptr_array_set_size(due, 0);
    g_ptr_array_add(due, empty);
    return attempts_run(job, sandbox, due);
}

static void reject(Job *job, const Attempt *attempt)
{
    const GPtrArray *failures = attempt_source(attempt)->failures;
    for (guint i = 0; i < failures->len; i++) {
        const Failure *failure = failures->pdata[i];
        json_t *note =
            job_reject(job, failure->code, "the script %s\non %s%s%s", failure->summary, attempt->trial->data,
                       failure->detail ? "\n" : "", failure->detail ? failure->detail : "");
        json_put_text(note, "trial", attempt->trial->name);
        job_hint(job_locate(note, "script", failure->line, 0), "%s", failure->hint);
    }
}

/* The first trial that must run and has failed, unless the current version failed on the same data. Other
 * failures are only recorded, and the compare stage judges them. */
static const Attempt *find_failure_to_reject(const Plan *plan, const GPtrArray *attempts)
{
    for (guint i = 0; i < plan->checks->len; i++) {
        const PlanCheck *check = plan_check(plan, i);
        const Attempt *attempt = attempts_find(attempts, check->actual),
                      *expected = attempts_find(attempts, check->expected);
        if (check->kind == CHECK_RUNS && attempt && attempt_failed(attempt) &&
            !(expected && attempt_failed(expected)))
            return attempt;
    }
    return NULL;
}

/* If a reference has met a limit that it might keep within on fewer rows, this records an overrun (see
 * passes.h) and returns TRUE. */
static gboolean note_overrun(Job *job, const Attempt *attempt)
{
    const Trial *trial = attempt->trial;
    if (trial->role != ROLE_REFERENCE || trial->optional || !attempt_failed(attempt))
        return FALSE;
    const Failure *failure = attempt_source(attempt)->failures->pdata[0];
    Code code = failure->code;
    if (code != CODE_SCRIPT_MEMORY && code != CODE_SCRIPT_TIMEOUT && code != CODE_SCRIPT_DISK &&
        code != CODE_SCRIPT_LOG && code != CODE_OUTPUT_TOO_LARGE)
        return FALSE;
    g_autofree char *why = g_strdup_printf("on %s, the script %s", trial->data, failure->summary);
    overruns_add(job, trial, 0, why);
    return TRUE;
}

static void note_result(Job *job, const Attempt *result)
{
    const Script *script = attempt_source(result)->script;
    double slow = job->settings->findings.slow_script_seconds;
    if (script->seconds > slow) {
        json_t *finding =
            job_finding(job, CODE_SLOW_SCRIPT,
                        "the script took %.3g seconds on %s, over the %g of findings.slow_script_seconds",
                        script->seconds, result->trial->data, slow);
        json_object_set_new(finding, "seconds", json_real(script->seconds));
        json_object_set_new(finding, "limit", json_real(slow));
    }
    for (guint i = 0; i < result->trial->inputs->len; i++) {
        const PlanInput *input = result->trial->inputs->pdata[i];
        if (!script->opened[i])
            job_warn(job, CODE_INPUT_NOT_OPENED, "the script never opened the input \"%s\" on %s",
                     input->filename, result->trial->data);
    }
    g_autofree char *printed = text_count(script->printed);
    if (script->printed > job->settings->sandbox.log_kb * 1000)
        job_warn(job, CODE_LOG_TRUNCATED,
                 "the script printed %s bytes, of which its log keeps %" G_GINT64_FORMAT
                 " kB (sandbox.log_kb)",
                 printed, job->settings->sandbox.log_kb);
}

static void record(Job *job, const GPtrArray *attempts, Tested *tested)
{
    for (guint i = 0; i < attempts->len; i++) {
        const Attempt *attempt = attempts->pdata[i];
        attempt_record(attempt, tested);
        if (attempt->script && attempt->script->about)
            json_object_update(job->record, attempt->script->about);
    }
    if (g_strcmp0(json_text(job->record, "isolation"), "weak") == 0)
        job_warn(job, CODE_WEAK_ISOLATION,
                 "the script ran without namespaces, which this host forbids (sandbox.allow_weak_isolation)");
}

/* Runs the trials that are not recalled, and their reruns. FALSE when the sandbox fails. */
static gboolean test_trials(const Reruns *reruns, const GPtrArray *attempts)
{
    Job *job = reruns->job;
    if (!run_trials(job, reruns->sandbox, reruns->plan, attempts))
        return FALSE;
    record(job, attempts, reruns->tested);
    const Attempt *failed = find_failure_to_reject(reruns->plan, attempts);
    if (failed) {
        reject(job, failed);
        return TRUE;
    }
    for (guint i = 0; i < attempts->len; i++)
        if (note_overrun(job, attempts->pdata[i]))
            return TRUE;
    return reruns_make(reruns);
}

static void testrun(Job *job)
{
    g_autoptr(Task) task = task_load(job);
    g_autoptr(Plan) plan = plan_load(job);
    g_autoptr(Sandbox) sandbox = sandbox_new(job->settings);
    g_autoptr(GPtrArray) attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free);
    if (!run_while_fetching(job, task, plan, sandbox, attempts))
        return;
    g_autoptr(Fetched) fetched = fetched_load(job);
    g_autoptr(Tested) recalled = recall_results(job, plan, fetched), tested = tested_new();
    for (guint i = 0; i < recalled->results->len; i++)
        tested_add(tested, tested_at(recalled, i));
    for (guint i = 0; i < plan->trials->len; i++) {
        const Trial *trial = plan->trials->pdata[i];
        if (!attempts_find(attempts, trial) && !tested_has(recalled, trial->name))
            g_ptr_array_add(attempts, attempt_new(job, task, trial, fetched, trial->name, RERUN_NONE));
    }
    const Attempt *result = attempts_find(attempts, plan_trial(plan, plan->result));
    if (!result || !result->script)
        die(OUTCOME_FAULT, "the inputs of the trial \"%s\" were not fetched", plan->result);
    if (test_trials(&(Reruns){job, task, plan, fetched, recalled, sandbox, tested}, attempts)) {
        gain_record(job, plan, fetched, tested);
        tested_publish(job, tested);
    }
    recall_keep(job, fetched, tested);
    if (!job_failed(job) && !plan->screening)
        note_result(job, result);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "testrun",
                    "Runs each trial's script in a fresh sandbox, and keeps its outputs.", testrun);
}
