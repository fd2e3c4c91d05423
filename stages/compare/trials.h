/* The reports that a job's trials wrote. */
#pragma once

#include "core/job/plan.h"
#include "stages/compare/reading.h"
#include "stages/compare/report/report.h"

typedef struct {
    Job *job;
    Task *task;
    Plan *plan;
    json_t *tested;
    gint64 clock; /* what the scripts took for the time */
    /* The words of the new recipe, of the current version, and of the two together. Reports that are to be
     * compared are read with `both`, so that they are split into wording and values alike. */
    Wording *new_wording, *current_wording, *both;
} Trials;

Trials *trials_open(Job *job);
void trials_free(Trials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trials, trials_free)

/* An array of Report, in the order of the new recipe's outputs. NULL unless the trial ran and passed. */
GPtrArray *trials_read(const Trials *trials, const char *trial, const Wording *wording);

/* The same, flattened. */
Reading *trials_reading(const Trials *trials, const char *trial);

/* Why a trial did not pass. */
const char *trials_error(const Trials *trials, const char *trial);
