/* compare: read each trial's reports into facts, and judge the trials. */

#include "stages/compare/candidate.h"
#include "stages/compare/moved.h"
#include "stages/compare/trials.h"
#include "stages/compare/typed.h"

static Reading *read_passed(const Trials *trials, const char *trial)
{
    Reading *reading = trials_reading(trials, trial);
    if (!reading)
        die(OUTCOME_FAULT, "the trial \"%s\" did not pass, so there is nothing to compare", trial);
    return reading;
}

static void publish_facts(const Trials *trials, const Reading *result)
{
    g_autofree char *path = jobdir_trial_path(trials->job->dir, trials->plan->result, TRIAL_FACTS, NULL);
    g_autoptr(GError) error = NULL;
    if (!facts_publish(path, result->facts, &error))
        die_error(error);
}

static void look_for_typed_results(const Trials *trials, const Reading *result)
{
    gboolean is_original = g_str_equal(trials->plan->result, "original");
    g_autoptr(Reading) original = is_original ? NULL : read_passed(trials, "original");
    g_autoptr(Reading) altered = trials_reading(trials, "altered");
    g_autoptr(Reading) empty = trials_reading(trials, "empty");
    check_typed_in(trials->job, trials->task, trials->plan, is_original ? result : original, altered, empty);
}

static void compare(Job *job)
{
    g_autoptr(Trials) trials = trials_open(job);
    g_autoptr(Reading) result = read_passed(trials, trials->plan->result);
    publish_facts(trials, result);
    if (job->kind == REQUEST_RUN)
        report_movement(job, trials->task, result->facts);
    else
        look_for_typed_results(trials, result);
    if (job->kind == REQUEST_CANDIDATE)
        judge_candidate(job, trials->task, trials->plan);
}

int main(int argc, char **argv)
{
    return job_main(argc, argv, "compare", "Reads each trial's reports into facts, and judges the trials.",
                    compare);
}
