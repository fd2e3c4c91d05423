/* The names of the files in a job's folder. `man 5 assay-spool` says what each holds. */
#pragma once

#include "core/request/request.h"
#include "core/request/stages.h"
#include "core/spool/settings.h"

/* Whether a job runs this stage. Only a candidate goes through the search for counterexamples, and only if
 * the settings leave that on. */
static inline gboolean jobdir_has_stage(RequestKind kind, const Settings *settings, const char *stage)
{
    return (kind == REQUEST_CANDIDATE && settings->counterexamples.search_seconds > 0) ||
           !g_str_equal(stage, JOB_SEARCH_STAGE);
}

#define JOB_ENVELOPE "job.json"
#define JOB_REQUEST "request.json"
#define JOB_RULES "settings.json"
#define JOB_TASK "task.json"
#define JOB_SQL_LITERALS "sql-literals.json"
#define JOB_SCRIPT_LITERALS "script-literals.json"
#define JOB_SCRIPT_CUTS "script-cuts.json"
#define JOB_PREVIOUS_FACTS "previous-facts.json"
#define JOB_PLAN "plan.json"
#define JOB_FETCHING "fetching.json"
#define JOB_FETCHED "fetched.json"
#define JOB_TESTED "tested.json"
#define JOB_SEARCH "search.json"
#define JOB_REASONS "reasons.json"
#define JOB_REASONS_TEXT "reasons.txt"
#define JOB_CHECKED "checked.json"
#define JOB_ATTEMPTS "attempts.json"
#define JOB_MANIFEST "manifest.json"
#define JOB_SUMS "SHA256SUMS"
#define JOB_TRIALS "trials"

/* The kinds of event (see event.h), and the list of the files that a gc freed. */
#define JOB_KIND_GC "gc"
#define JOB_KIND_ACCEPT "accept"
#define JOB_KIND_REPAIR "repair"
#define JOB_PRUNED "pruned.txt"

/* Inside a trial's folder. */
#define TRIAL_INPUTS "inputs"
#define TRIAL_OUTPUTS "outputs"
#define TRIAL_LOG "script.log"
#define TRIAL_FACTS "facts.json"
#define TRIAL_PROFILE "profile.json"

/* One of the job's JSON files, or NULL when it is missing or damaged. */
static inline json_t *jobdir_read(const char *dir, const char *name)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return json_read(path, NULL);
}

static inline gboolean jobdir_has(const char *dir, const char *name)
{
    g_autofree char *path = g_build_filename(dir, name, NULL);
    return file_exists(path);
}

/* DIR/trials/TRIAL/PART/FILENAME. `part` and `filename` may be NULL. */
static inline char *jobdir_trial_path(const char *dir, const char *trial, const char *part,
                                      const char *filename)
{
    return g_build_filename(dir, JOB_TRIALS, trial, part, filename, NULL);
}

/* The file of a stage's notes: its reasons, warnings and findings, and its keys for the reply and the
 * manifest (see job_main()). */
static inline char *jobdir_notes_path(const char *dir, const char *stage)
{
    return g_strdup_printf("%s/%s.notes.json", dir, stage);
}

/* NULL when the stage has left no notes. */
static inline json_t *jobdir_read_notes(const char *dir, const char *stage)
{
    g_autofree char *path = jobdir_notes_path(dir, stage);
    return json_read(path, NULL);
}

/* The file that holds what a stage printed. */
static inline char *jobdir_log_path(const char *dir, const char *stage)
{
    return g_strdup_printf("%s/%s.log", dir, stage);
}
