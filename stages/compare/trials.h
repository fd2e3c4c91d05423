/* All that the compare stage reads about a job: its trials, their results and their reports. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"
#include "report/explain/explain.h"
#include "report/facts/reading.h"

typedef struct {
    Job *job;
    Task *task;
    Plan *plan;
    Tested *tested;
    Fetched *fetched;
    Wording *wording;
} Trials;

Trials *trials_open(Job *job);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

static inline const TrialResult *trials_result(const Trials *trials, const Trial *trial)
{
    return tested_find(trials->tested, trial->name);
}

static inline gboolean trials_passed(const Trials *trials, const Trial *trial)
{
    return trials_result(trials, trial)->status == TRIAL_PASSED;
}

/* Compares one output of two trials that passed. */
static inline Verdict *trials_verdict(const Trials *trials, const Trial *expected, const Trial *actual,
                                      const char *output)
{
    return verdict_of_trials(trials->job, trials->tested, expected->name, actual->name, output);
}

/* Puts a verdict's differences into words, calling the two sides "v3" and "candidate" or "edit". */
Explanation *trials_explain(const Trials *trials, const Verdict *verdict, const char *output);

/* The name of the plan's trial in this role if it passed, else NULL. */
const char *trials_passed_in_role(const Trials *trials, TrialRole role);

/* The number of rows in all of the trial's inputs together. */
gint64 trials_rows(const Trials *trials, const char *trial);

/* These read the new recipe's reports, or for a run the saved recipe's. The trial or rerun must have
 * passed. */
Document *trials_document(const Trials *trials, const char *trial, const char *output);
Reading *trials_reading(const Trials *trials, const char *trial);

/* A reading for this job, with nothing in it yet. */
Reading *trials_new_reading(const Trials *trials);
