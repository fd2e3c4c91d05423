/* The reports that a job's trials wrote with its new recipe, or for a run with the saved one. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"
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

/* The name of the plan's trial in this role if it passed, else NULL. */
const char *trials_passed_in_role(const Trials *trials, TrialRole role);

/* In all its inputs together. */
gint64 trials_rows(const Trials *trials, const char *trial);

/* These are for a trial or a rerun that passed. */
Document *trials_document(const Trials *trials, const char *trial, const char *output);
Reading *trials_reading(const Trials *trials, const char *trial);

/* A reading for this job, with nothing in it yet. */
Reading *trials_new_reading(const Trials *trials);
