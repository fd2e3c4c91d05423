/* plan.json: the trials that the fit stage plans, and the checks that they must pass. A trial is one recipe
 * on one set of tables. A trial's name only names its folder: later stages go by its role and by the
 * checks. */
#pragma once

#include "core/job/task.h"

typedef enum {
    ROLE_ORIGINAL,  /* the new recipe on the tables that its SQL names */
    ROLE_ALTERED,   /* the new recipe on altered rows, so that a typed-in result stands out */
    ROLE_EMPTY,     /* the new recipe on inputs without rows */
    ROLE_TARGET,    /* the new recipe on all of the tables that it is to serve */
    ROLE_COMPARED,  /* either recipe, run only to be compared */
    ROLE_REFERENCE, /* like ROLE_COMPARED, but within limits.reference_* rather than a run's limits */
    TRIAL_ROLES
} TrialRole;

/* What fetch does to a query's rows on their way into the trial's input. */
typedef enum {
    ROWS_AS_SENT,
    ROWS_ALTERED,
    ROWS_NONE,
} TrialRows;

typedef struct {
    char *filename;
    char *sql;       /* as executed: one SELECT with no closing semicolon, which may end in a comment */
    gint64 estimate; /* rows by EXPLAIN; -1 when not asked */
    /* The result's columns, by name or by position from 1, that ORDER BY names. Rows that are equal in them
     * may come in any order, and so may all rows if there are none. NULL when no order is known to be free.
     */
    json_t *sort_keys;
} PlanInput;

typedef struct {
    char *name;
    TrialRole role;
    gboolean runs_current; /* runs Task.current rather than Task.recipe */
    TrialRows rows;        /* follows from the role */
    char *data;            /* for messages: "flights", "a sample of flights_2013" */
    gint64 total_rows;     /* a limit across its inputs, beside limits.input_rows on each; 0 is none */
    double share;          /* of its tables' rows; below 1 for a sample */
    gboolean large;        /* it reads a rewrite's large tables; history keeps no such reference's inputs */
    gboolean optional;     /* the job goes on if it cannot be run */
    gboolean screened;     /* an earlier pass has fetched and run it (see passes.h) */
    char *cut;             /* describes the cut, such as a LIMIT, that this trial lifts; usually NULL */
    json_t *lifted;        /* the sizes of the script's cuts that are to keep every row; may be NULL */
    char *timezone;        /* of its SQL, its inputs and its script; NULL is UTC */
    char *database;        /* the connection string of a dataset that is not in the job's own; else NULL */
    json_t *parameters;    /* the parameters' values, for its script; may be NULL */
    GPtrArray *inputs;     /* of PlanInput, in the recipe's order */
} Trial;

typedef enum {
    CHECK_RUNS,   /* the script of `actual` must succeed, unless that of `expected` fails too */
    CHECK_AGREES, /* `actual` must give the same reports as `expected` */
    CHECK_SHOWS,  /* the two may differ, and the reply says how */
    /* `expected` is `actual` with one cut lifted, and the two must give the same reports. They need not if
     * lifting the cut also changes the reports on the sample, since the comparison on the sample then covers
     * the cut. */
    CHECK_UNCUT,
    CHECK_KINDS
} CheckKind;

typedef struct {
    CheckKind kind;
    const Trial *actual;
    const Trial *expected;              /* may be NULL for CHECK_RUNS */
    gboolean on_target;                 /* this check gives the reply its `checked_on` and `measured` */
    const Trial *sample, *sample_uncut; /* for CHECK_UNCUT: the same pair on the sample, or NULL */
    gboolean if_expected_runs;          /* the check is left out if `expected` writes no report */
    /* For a check under other parameter values: the trial with the default values, else NULL. If the other
     * values make `expected` fail, then `actual` must not give the default values' reports, which would show
     * that it ignores the parameter. */
    const Trial *unlike;
} PlanCheck;

typedef struct {
    GPtrArray *trials;
    GArray *checks;    /* of PlanCheck. Of several that fail, the first gives the reason */
    char *result;      /* the name of the trial whose outputs are the job's */
    json_t *relations; /* the quoted, qualified name of each table that the queries read, for LOCK TABLE */
    json_t *elsewhere; /* a list like `relations` for each Trial.database, by connection string */
    char *no_sample; /* why a candidate's target could not be sampled; NULL when it was, or needs no sample */
    char *casts;     /* says which columns are converted to their original tables' types; may be NULL */
    gboolean screening; /* trials are left for a later pass, so passing these saves nothing */
} Plan;

Plan *plan_new(void);
Trial *plan_add_trial(Plan *plan, const char *name, TrialRole role, const char *data);
PlanInput *trial_add_input(Trial *trial, const char *filename, const char *sql);
/* The pointer is good until the next check is added. */
PlanCheck *plan_add_check(Plan *plan, CheckKind kind, const Trial *actual, const Trial *expected);

/* The list of the tables to lock in a Trial.database. */
json_t *plan_locks(const Plan *plan, const char *database);

/* Each gives NULL when there is none. */
Trial *plan_trial(const Plan *plan, const char *name);
Trial *plan_first_in_role(const Plan *plan, TrialRole role);
/* The trial that this one must agree with. */
const Trial *plan_expected_of(const Plan *plan, const Trial *actual);
const PlanCheck *plan_target_check(const Plan *plan);

static inline const PlanCheck *plan_check(const Plan *plan, guint index)
{
    return &g_array_index(plan->checks, PlanCheck, index);
}

static inline const Recipe *trial_recipe(const Trial *trial, const Task *task)
{
    return trial->runs_current ? task->current : task->recipe;
}

Plan *plan_load(const Job *job);
void plan_publish(const Job *job, const Plan *plan);

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
