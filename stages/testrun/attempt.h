/* One trial's run of its script, and what it left in the trial's folder. */
#pragma once

#include "core/job/fetched.h"
#include "core/job/plan.h"
#include "core/job/tested.h"
#include "sandbox/sandbox.h"

/* Why an attempt failed, in the parts of a reason. */
typedef struct {
    Code code;
    char *summary; /* one line, to follow "the script " */
    char *detail;  /* may be NULL */
    char *hint;
    int line;
} Failure;

typedef struct Attempt Attempt;
struct Attempt {
    const Job *job;
    const Trial *trial;
    char *name; /* of its folder: the trial's, unless it is a rerun */
    RerunKind rerun;
    const Recipe *recipe;
    const char *skipped; /* why it is not run; else NULL */
    Script *script;      /* NULL when it is skipped from the start */
    gint64 input_rows;
    const Attempt *twin; /* NULL, or an attempt with the same script and files, which runs for both */
    gboolean ended;
    GPtrArray *failures; /* of Failure */
};

/* Removes what an earlier run of the stage left in the attempt's folder. If `fetched` skips the trial, it
 * must outlive the attempt. */
Attempt *attempt_new(const Job *job, const Task *task, const Trial *trial, const Fetched *fetched,
                     const char *name, RerunKind rerun);

/* NULL when the trial has no attempt among them. */
Attempt *attempts_find(const GPtrArray *attempts, const Trial *trial);

/* Runs the attempts' scripts side by side. Twins, which have the same script and the same files, run only
 * once. FALSE when the sandbox fails. */
gboolean attempts_run(Job *job, Sandbox *sandbox, GPtrArray *due);

/* The attempt whose script really ran: this one's twin, or this one. */
static inline const Attempt *attempt_source(const Attempt *attempt)
{
    return attempt->twin ? attempt->twin : attempt;
}

gboolean attempt_passed(const Attempt *attempt);
gboolean attempt_failed(const Attempt *attempt);

/* Adds a failure, which takes both strings. Returns it, so that the caller can set its detail and its
 * line. */
Failure *attempt_fail(Attempt *attempt, Code code, char *summary, char *hint);

void attempt_record(const Attempt *attempt, Tested *tested);

void attempt_free(Attempt *attempt);
