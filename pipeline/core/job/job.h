/* A stage's view of one job. A stage may be killed anywhere and run again, so each file that it writes
 * appears whole or not at all. A stage never syncs: the watcher does, before anything depends on the files.
 *
 * All that a stage can do about an I/O error is to stop, so the functions here end the process on one: with
 * RETRY for a failed system call, and with FAULT for a damaged file. */
#pragma once

#include "core/base/code.h"
#include "core/base/outcome.h"
#include "core/spool/jobdir.h"
#include "core/spool/spool.h"

typedef struct {
    char *dir; /* absolute */
    const char *id, *stage;
    RequestKind kind;
    json_t *envelope; /* JOB_ENVELOPE: job, kind, name, user, uid, received_at */
    Spool *spool;
    const Settings *settings; /* the spool's, under the rules that were in force when the job started */

    /* The stage's notes. The watcher gathers every stage's into the reply and the manifest. */
    json_t *reasons, *warnings, *findings;
    json_t *reply;  /* further keys for the reply, such as "comparison" */
    json_t *record; /* further keys for the manifest, such as "snapshot_time" */
    Outcome outcome;
} Job;

/* A stage's main(): opens the job, calls `stage`, publishes its notes and reasons, and returns the exit
 * status: REJECT after job_reject(), RETRY after job_wait(), FAULT after job_fault(), the gravest if several,
 * else OK. `summary` is the line that --help prints. One process may do job after job (see resident.h), so
 * `stage` keeps nothing from one call to the next. */
int job_main(int argc, char **argv, const char *name, const char *summary, void (*stage)(Job *));

/* Each adds a note {code, message} and returns it (still the job's) for job_hint() and any further keys.
 * A message's first line must make sense alone; further lines give detail. Rejecting does not stop the stage,
 * so that the sender learns of every problem at once. */
json_t *job_reject(Job *job, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
json_t *job_warn(Job *job, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The request is not to blame, and may pass later. The message should say what the job waits for. */
json_t *job_wait(Job *job, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The request is not to blame, and waiting will not help: an operator must act. */
json_t *job_fault(Job *job, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A finding {kind, message} on the job's result: a run, or a new version's first run. */
json_t *job_finding(Job *job, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* job_hint() adds advice to a note, and job_locate() the place that the note is about. Each returns the note.
 * Lines and columns count from 1, and `source` is "script", "request" or an input's filename. */
json_t *job_hint(json_t *note, const char *format, ...) G_GNUC_PRINTF(2, 3);
json_t *job_locate(json_t *note, const char *source, int line, int column);

static inline gboolean job_failed(const Job *job)
{
    return job->outcome != OUTCOME_OK;
}

char *job_path(const Job *job, const char *name);
gboolean job_has_file(const Job *job, const char *name);

/* `name` is relative to the job's folder, or absolute. Writing makes missing folders. */
json_t *job_read(const Job *job, const char *name);
void job_write(const Job *job, const char *name, const json_t *value);

/* Removes one part of a trial's folder, such as TRIAL_INPUTS, or the whole folder if `part` is NULL. */
void job_remove_trial(const Job *job, const char *trial, const char *part);

/* Makes `to` a hard link to `from`, replacing any file there. It makes missing folders. */
void job_link(const char *from, const char *to);
