#include "core/job/job.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/job/reasons.h"
#include "core/job/resident.h"
#include "core/spool/access.h"

char *job_path(const Job *job, const char *name)
{
    return g_canonicalize_filename(name, job->dir);
}

gboolean job_has_file(const Job *job, const char *name)
{
    g_autofree char *path = job_path(job, name);
    return file_exists(path);
}

json_t *job_read(const Job *job, const char *name)
{
    g_autofree char *path = job_path(job, name);
    g_autoptr(GError) error = NULL;
    json_t *value = json_read(path, &error);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        die(OUTCOME_FAULT, "%s is missing: an earlier stage writes it", path);
    if (!value)
        die_error(error);
    return value;
}

void job_write(const Job *job, const char *name, const json_t *value)
{
    g_autofree char *path = job_path(job, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    if (!dir_make(folder, &error) || !json_publish(path, value, PUBLISH_PLAIN, &error))
        die_error(error);
}

void job_remove_trial(const Job *job, const char *trial, const char *part)
{
    g_autofree char *path = jobdir_trial_path(job->dir, trial, part, NULL);
    g_autoptr(GError) error = NULL;
    if (!tree_remove(path, &error))
        die_error(error);
}

void job_link(const char *from, const char *to)
{
    g_autofree char *folder = g_path_get_dirname(to);
    g_autoptr(GError) error = NULL;
    if (!dir_make(folder, &error) || !tree_remove(to, &error) ||
        (link(from, to) != 0 && !file_fail(&error, "write", to)))
        die_error(error);
}

G_GNUC_PRINTF(4, 0)
static json_t *add_note(json_t *notes, Code code, CodeUse use, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    json_t *note = code_note(code, use, message);
    json_array_append_new(notes, note);
    return note;
}

#define DEFINE_NOTE(function, notes, use, ending)                                                            \
    json_t *function(Job *job, Code code, const char *format, ...)                                           \
    {                                                                                                        \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        json_t *note = add_note(job->notes, code, use, format, arguments);                                   \
        va_end(arguments);                                                                                   \
        job->outcome = MAX(job->outcome, ending);                                                            \
        return note;                                                                                         \
    }

DEFINE_NOTE(job_reject, reasons, AS_REASON, OUTCOME_REJECT)
DEFINE_NOTE(job_wait, reasons, AS_REASON, OUTCOME_RETRY)
DEFINE_NOTE(job_fault, reasons, AS_REASON, OUTCOME_FAULT)
DEFINE_NOTE(job_warn, warnings, AS_WARNING, OUTCOME_OK)
DEFINE_NOTE(job_finding, findings, AS_FINDING, OUTCOME_OK)

json_t *job_hint(json_t *note, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *hint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_put_text(note, "hint", hint);
    return note;
}

json_t *job_locate(json_t *note, const char *source, int line, int column)
{
    json_put_text(note, "source", source);
    if (line > 0)
        json_object_set_new(note, "line", json_integer(line));
    if (column > 0)
        json_object_set_new(note, "column", json_integer(column));
    return note;
}

static void job_open(Job *job, const char *dir)
{
    g_autoptr(GError) error = NULL;
    job->dir = g_canonicalize_filename(dir, NULL);
    g_autofree char *envelope = job_path(job, JOB_ENVELOPE);
    if (!file_exists(envelope))
        die(OUTCOME_USAGE, "%s is not a job's folder: it has no %s", dir, JOB_ENVELOPE);
    if (job_has_file(job, JOB_SUMS))
        die(OUTCOME_USAGE, "%s is finished, and a stage would change its record. Use `assay replay`", dir);
    if (!access_become_owner(job->dir, &error))
        die_error(error);
    job->envelope = job_read(job, JOB_ENVELOPE);
    job->id = json_text(job->envelope, "job");
    job->kind = request_kind_named(json_text(job->envelope, "kind"));
    if (!spool_is_job_id(job->id) || job->kind == REQUEST_KINDS)
        die(OUTCOME_FAULT, "%s is damaged", envelope);
    if (!(job->spool = spool_open_around(job->dir, &error)))
        die(OUTCOME_RETRY, "%s", error->message);
    json_auto_t *rules = job_has_file(job, JOB_RULES) ? job_read(job, JOB_RULES) : NULL;
    settings_apply_rules(job->spool->settings, rules);
    job->settings = job->spool->settings;
    job->reasons = json_array();
    job->warnings = json_array();
    job->findings = json_array();
    job->reply = json_object();
    job->record = json_object();
}

/* Publishes the notes, and frees the job. */
static void job_close(Job *job)
{
    json_auto_t *notes = json_pack("{so so so so so}", "reasons", job->reasons, "warnings", job->warnings,
                                   "findings", job->findings, "reply", job->reply, "record", job->record);
    g_autofree char *path = jobdir_notes_path(job->dir, job->stage);
    job_write(job, path, notes);
    g_autoptr(GError) error = NULL;
    if (job->outcome == OUTCOME_REJECT &&
        !reasons_publish(job->dir, job->kind, job->stage, job->reasons, &error))
        die_error(error);
    if (job_failed(job) && isatty(STDERR_FILENO)) {
        g_autofree char *text = reasons_text(job->kind, job->stage, job->reasons);
        fputs(text, stderr);
    }
    json_decref(job->envelope);
    spool_free(job->spool);
    g_free(job->dir);
}

int job_main(int argc, char **argv, const char *name, const char *summary, void (*stage)(Job *))
{
    g_autofree char *program = g_strconcat("assay-", name, NULL);
    g_set_prgname(program);
    gboolean help = argc == 2 && (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"));
    if (help || argc != 2 || argv[1][0] == '-') {
        fprintf(help ? stdout : stderr, "Usage: %s JOB_DIR\n\n%s\nSee assay-stages(8).\n", program, summary);
        return help ? OUTCOME_OK : OUTCOME_USAGE;
    }
    signal(SIGPIPE, SIG_IGN);
    int line = resident_line();
    for (char *dir = g_strdup(argv[1]); dir;) {
        Job job = {.stage = name};
        job_open(&job, dir);
        g_free(dir);
        stage(&job);
        job_close(&job);
        if (line < 0)
            return (int)job.outcome;
        dir = resident_next_job(line, job.outcome);
    }
    return OUTCOME_OK;
}
