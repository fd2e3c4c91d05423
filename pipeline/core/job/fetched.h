/* fetched.json: what each trial's inputs hold, and what it took to fetch them. */
#pragma once

#include "core/job/job.h"

/* Which of an input's values are missing. NULL and NaN both count as missing. */
typedef enum {
    MISSING_NOTHING,
    MISSING_NUMBERS, /* it has columns of numbers, and every value in those is missing */
    MISSING_ALL,
    MISSING_KINDS
} Missing;

typedef struct {
    char *filename;
    gint64 rows;
    gint64 bytes; /* as the server sent them; 0 for a file that is made from another trial's rows */
    double seconds;
    char *sha256; /* of a file that history does not keep; else NULL */
    Missing missing;
} FetchedInput;

typedef struct {
    char *name;
    char *skipped;       /* why it has no inputs; else NULL */
    char *snapshot_time; /* now() for its queries, and the time of day for its script */
    GArray *inputs;      /* of FetchedInput */
    gint64 rows, bytes;  /* these three are totals over the inputs */
    double seconds;
    Missing missing;    /* MISSING_ALL only if that holds of every input, and so on down */
    gboolean transient; /* its inputs are removed when the testrun stage has done with them */
} FetchedTrial;

typedef struct {
    char *snapshot_time; /* now() in the last pass, which fetched the job's result */
    GPtrArray *trials;   /* of FetchedTrial */
} Fetched;

Fetched *fetched_new(void);
void fetched_free(Fetched *fetched);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetched, fetched_free)

FetchedTrial *fetched_add_trial(Fetched *fetched, const char *name, const char *snapshot_time);
/* Copies the input and its strings. */
void fetched_add_input(FetchedTrial *trial, const FetchedInput *input);

/* NULL when the trial is not listed. */
const FetchedTrial *fetched_find(const Fetched *fetched, const char *name);

static inline const FetchedInput *fetched_input(const FetchedTrial *trial, guint index)
{
    return &g_array_index(trial->inputs, FetchedInput, index);
}

/* Removes the input files of the transient trials. */
void fetched_remove_transient(const Job *job, const Fetched *fetched);

Fetched *fetched_load(const Job *job);

/* Writes fetched.json. Unless the job has failed, it then removes fetching.json. */
void fetched_publish(const Job *job, const Fetched *fetched);

/* While the fetch stage works, it may list the trials that it has finished so far in fetching.json, in the
 * same form. The watcher starts the testrun stage when it sees that file, and testrun runs those trials
 * without waiting for the rest. If fetch fails, the file stays until the watcher has killed testrun, so that
 * testrun never takes a failed fetch for a finished one. */
void fetched_publish_so_far(const Job *job, const Fetched *fetched);

/* NULL when there is no fetching.json, and so fetched.json is whole. Ends the process if fetch has died. */
Fetched *fetched_load_so_far(const Job *job);
