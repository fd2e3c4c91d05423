/* plan.json: the trials that the fit stage plans. A trial is one recipe on one set of tables. */
#pragma once

#include "core/job/task.h"

#define TRIAL_ORIGINAL "original"
#define TRIAL_ALTERED "altered"
#define TRIAL_EMPTY "empty"
#define TRIAL_REFERENCE "reference"
#define TRIAL_REPEAT "repeat"
#define TRIAL_SAMPLE "sample"
#define TRIAL_SAMPLE_REFERENCE "sample-reference"
#define TRIAL_TARGET "target"
#define TRIAL_UNCUT "uncut" /* the target trial with the limits in Plan.cut lifted */
#define TRIAL_RUN "run"

/* What fetch does to a query's rows on their way into the trial's input. */
typedef enum {
    ROWS_AS_SENT,
    ROWS_ALTERED, /* disturbed, so that a typed-in result stands out */
    ROWS_NONE,    /* the columns alone */
} TrialRows;

typedef struct {
    char *filename;
    char *sql;       /* as executed: one SELECT with no closing semicolon, which may end in a comment */
    gint64 estimate; /* rows by EXPLAIN; -1 when not asked */
    gint64 count;    /* rows by count(*); -1 when not needed */
} PlanInput;

typedef struct {
    char *name;
    gboolean runs_current; /* runs Task.current rather than Task.recipe */
    TrialRows rows;
    char *data;        /* for messages: "flights", "a sample of flights_2013" */
    gint64 total_rows; /* a limit across its inputs, beside limits.input_rows on each; 0 is none */
    json_t *lifted;    /* the sizes of the script's cuts that are to keep every row; may be NULL */
    GPtrArray *inputs; /* of PlanInput, in the recipe's order */
} Trial;

typedef struct {
    GPtrArray *trials;
    char *result;      /* the trial whose outputs are the job's: run, else target, else original */
    json_t *relations; /* the quoted, qualified name of each table that the queries read, for LOCK TABLE */
    char *no_sample; /* why a candidate's target could not be sampled; NULL when it was, or needs no sample */
    char *cut;       /* with TRIAL_UNCUT: a line for each limit that drops rows only on the whole target */
} Plan;

Plan *plan_new(void);
Trial *plan_add_trial(Plan *plan, const char *name, const char *data);
PlanInput *trial_add_input(Trial *trial, const char *filename, const char *sql);

/* NULL when it was not planned. */
Trial *plan_trial(const Plan *plan, const char *name);

static inline const Recipe *trial_recipe(const Trial *trial, const Task *task)
{
    return trial->runs_current ? task->current : task->recipe;
}

Plan *plan_load(const Job *job);
void plan_publish(const Job *job, const Plan *plan);

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
