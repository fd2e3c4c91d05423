/* tested.json: how each trial's script ended, and each rerun's.
 *
 * A rerun runs a trial's script on that trial's inputs again, with one condition changed. The testrun stage
 * makes one only when it could change the verdict, so reruns are not in the plan. Each has a folder like a
 * trial's. */
#pragma once

#include "core/job/job.h"

typedef enum {
    RERUN_NONE,
    RERUN_REPEATED,  /* nothing changed: shows what a script cannot repeat, such as a stopwatch */
    RERUN_REORDERED, /* the rows in another order that their SQL allows */
    RERUN_NUDGED,    /* fractions moved by float noise */
    RERUN_RESEEDED,  /* other random numbers */
    RERUN_SCALED,    /* the same rows, with every number in them changed */
    RERUN_KINDS
} RerunKind;

typedef enum {
    TRIAL_PASSED,
    TRIAL_FAILED,
    TRIAL_SKIPPED,
    TRIAL_STATUSES
} TrialStatus;

typedef struct {
    const char *name;
    TrialStatus status;
    double seconds;
    const char *error;   /* why it failed or was skipped */
    Code code;           /* of a failure */
    const char *same_as; /* NULL, or a trial with the same script and files, which ran in its place */
    gboolean used_randomness;
    int random_line;                /* the first line of the script that used randomness; 0 when unknown */
    guint pictures, blank_pictures; /* the matplotlib charts that it saved, and those that draw no value */
    RerunKind rerun;
    const char *rerun_of; /* NULL for a planned trial */
} TrialResult;

typedef struct {
    GArray *results; /* of TrialResult */
    GStringChunk *strings;
} Tested;

Tested *tested_new(void);
void tested_free(Tested *tested);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tested, tested_free)

/* Copies the result and its strings. */
void tested_add(Tested *tested, const TrialResult *result);

static inline const TrialResult *tested_at(const Tested *tested, guint index)
{
    return &g_array_index(tested->results, TrialResult, index);
}

/* Never NULL: a trial that is not listed counts as skipped. */
const TrialResult *tested_find(const Tested *tested, const char *name);

static inline gboolean tested_has(const Tested *tested, const char *name)
{
    return tested_find(tested, name)->name != NULL;
}

/* The trial's reruns of one kind that passed, as an array of TrialResult pointers. */
GPtrArray *tested_reruns(const Tested *tested, const char *trial, RerunKind kind);

const char *rerun_kind_name(RerunKind kind);

/* kept.json, in the same form, has the results of the trials whose inputs history does not keep. A replay
 * cannot run those trials again, and takes their results from here. */
#define JOB_KEPT "kept.json"

Tested *tested_load_file(const Job *job, const char *file);
void tested_publish_file(const Job *job, const char *file, const Tested *tested);

/* The same for JOB_TESTED. */
Tested *tested_load(const Job *job);
void tested_publish(const Job *job, const Tested *tested);
