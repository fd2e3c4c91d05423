/* plan.json: the trials that the fit stage plans, and what must hold of them. A trial is one recipe on one
 * set of tables. Its name is only its folder's: later stages go by its role and by the checks. */
#pragma once

#include "core/job/task.h"

typedef enum {
    ROLE_ORIGINAL, /* the new recipe on the tables that its SQL names */
    ROLE_ALTERED,  /* the same on disturbed rows, so that a typed-in result stands out */
    ROLE_EMPTY,    /* the same on no rows */
    ROLE_TARGET,   /* a recipe on all of the tables that it is to serve */
    ROLE_COMPARED, /* it is there only for a check */
    ROLE_SAMPLE,   /* the same, on a sample that may turn out to be unusable */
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
    gint64 count;    /* rows by count(*); -1 when not needed */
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
    json_t *lifted;        /* the sizes of the script's cuts that are to keep every row; may be NULL */
    GPtrArray *inputs;     /* of PlanInput, in the recipe's order */
} Trial;

typedef enum {
    CHECK_RUNS,   /* the script of `actual` must succeed, unless that of `expected` fails too */
    CHECK_AGREES, /* `actual` must give the same reports as `expected` */
    CHECK_KINDS
} CheckKind;

typedef struct {
    CheckKind kind;
    const Trial *actual;
    const Trial *expected; /* may be NULL for CHECK_RUNS */
} PlanCheck;

typedef struct {
    GPtrArray *trials;
    GArray *checks;    /* of PlanCheck. Of several that fail, the first gives the reason */
    char *result;      /* the name of the trial whose outputs are the job's */
    json_t *relations; /* the quoted, qualified name of each table that the queries read, for LOCK TABLE */
    char *no_sample; /* why a candidate's target could not be sampled; NULL when it was, or needs no sample */
    char *cut;       /* a line for each of a candidate's limits that drops rows only on the whole target */
} Plan;

Plan *plan_new(void);
Trial *plan_add_trial(Plan *plan, const char *name, TrialRole role, const char *data);
PlanInput *trial_add_input(Trial *trial, const char *filename, const char *sql);
void plan_add_check(Plan *plan, CheckKind kind, const Trial *actual, const Trial *expected);

/* Each gives NULL when there is none. */
Trial *plan_trial(const Plan *plan, const char *name);
Trial *plan_first_in_role(const Plan *plan, TrialRole role);
/* The trial that this one must agree with. */
const Trial *plan_expected_of(const Plan *plan, const Trial *actual);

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
