/* compare: judges the reports that the trials wrote.
 *
 * Reads task.json, plan.json, fetched.json, tested.json and the trials' outputs and profiles; it runs and
 * fetches nothing. No empty report may replace latest/. A run is set against the last good one. A new recipe
 * must be able to draw, and must show neither made-up nor typed-in values; a candidate must also give the
 * current version's reports. Writes the result's facts.json. Exits as job_main() says. */
#include "report/typed_in/typed_in.h"
#include "stages/compare/blank.h"
#include "stages/compare/candidate.h"
#include "stages/compare/difference.h"
#include "stages/compare/made_up.h"
#include "stages/compare/moved.h"

static Reading *read_result(const Trials *trials)
{
    Reading *result = trials_new_reading(trials);
    const GPtrArray *outputs = trials->task->recipe->outputs;
    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(Document) document = trials_document(trials, trials->plan->result, outputs->pdata[i]);
        reading_add(result, outputs->pdata[i], document);
        if (trials->job->kind != REQUEST_RUN)
            check_can_draw(trials->job, outputs->pdata[i], document);
    }
    g_autofree char *path = jobdir_trial_path(trials->job->dir, trials->plan->result, TRIAL_FACTS, NULL);
    g_autoptr(GError) error = NULL;
    if (!facts_publish(path, result->facts, &error))
        die_error(error);
    return result;
}

static void check_computed(const Trials *trials, const Reading *result)
{
    const char *original_trial = trials_passed_in_role(trials, ROLE_ORIGINAL),
               *altered_trial = trials_passed_in_role(trials, ROLE_ALTERED);
    if (!original_trial)
        die(OUTCOME_FAULT, "no trial passed on the recipe's own tables, so there is nothing to check");
    /* Made-up values also ignore the inputs, so the typed-in check would refuse them again, less
     * helpfully. */
    if (check_made_up(trials))
        return;
    g_autoptr(Reading) original =
        g_str_equal(original_trial, trials->plan->result) ? NULL : trials_reading(trials, original_trial);
    g_autoptr(Reading) altered = altered_trial ? trials_reading(trials, altered_trial) : NULL;
    check_typed_in(trials->job, trials->task->recipe, trials->plan, trials->tested,
                   original ? original : result, altered);
}

static void compare(Job *job)
{
    g_autoptr(Trials) trials = trials_open(job);
    g_autoptr(Reading) result = read_result(trials);
    if (job->kind != REQUEST_RUN)
        check_computed(trials, result);
    else if (!check_empty(trials, result))
        report_movement(job, trials->task, result->facts);
    if (!trials->task->current)
        return;
    if (trials->task->keeps_results)
        judge_candidate(trials);
    else
        report_difference(trials);
    /* This comes last, since a reason that shows a difference from the current version is more useful. */
    if (!job_failed(job) && !trials->plan->screening)
        check_empty(trials, result);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "compare", "Reads each trial's reports into facts, and judges the trials.",
                    compare);
}
