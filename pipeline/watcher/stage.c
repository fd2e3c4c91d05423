#include "watcher/stage.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/install.h"
#include "base/process.h"
#include "base/text.h"
#include "sandbox/server.h"
#include "spool/jobdir.h"

void stage_ending_clear(StageEnding *ending)
{
    json_decref(ending->reasons);
    ending->reasons = NULL;
}

json_t *stage_notes(const Work *work, const char *stage)
{
    g_autofree char *path = jobdir_notes_path(work->dir, stage);
    return json_read(path, NULL);
}

static StageEnding ending_with(Outcome outcome, const char *code, const char *message)
{
    return (StageEnding){.outcome = outcome,
                         .reasons = json_pack("[{ss so}]", "code", code, "message", json_from_text(message))};
}

static char *last_line(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return g_strdup("");
    const char *newline = strrchr(g_strchomp(text), '\n');
    return text_one_line(newline ? newline + 1 : text, 500);
}

static StageEnding interpret(const Work *work, const char *stage, int status, const char *log)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == OUTCOME_OK)
        return (StageEnding){0};
    json_auto_t *notes = stage_notes(work, stage);
    json_t *reasons = json_object_get(notes, "reasons");
    if (json_array_size(reasons) > 0 &&
        (code == OUTCOME_REJECT || code == OUTCOME_RETRY || code == OUTCOME_FAULT))
        return (StageEnding){.outcome = (Outcome)code, .reasons = json_incref(reasons)};

    g_autofree char *said = last_line(log), *how = process_describe(status);
    if (code == OUTCOME_RETRY)
        return ending_with(OUTCOME_RETRY, "system_unavailable",
                           *said ? said : "a stage could not use the disk");
    g_autofree char *message =
        g_strdup_printf("the %s stage ended with %s%s%s", stage, how, *said ? "\nIt last said: " : "", said);
    StageEnding ending = ending_with(OUTCOME_FAULT, "stage_crashed", message);
    ending.crashed = TRUE;
    return ending;
}

static GPid start(const Work *work, const char *stage, int sandbox_fd, int log_fd, GError **error)
{
    g_autofree char *name = g_strconcat("assay-", stage, NULL), *program = install_program(name);
    g_autofree char *number = g_strdup_printf("%d", sandbox_fd);
    g_auto(GStrv) environment = sandbox_fd >= 0
                                    ? g_environ_setenv(g_get_environ(), SANDBOX_FD_VARIABLE, number, TRUE)
                                    : g_environ_unsetenv(g_get_environ(), SANDBOX_FD_VARIABLE);
    /* The stage shares the job's lock, so that nobody takes the job up before its last process has gone. */
    ProcessOptions options = {
        .out = log_fd, .err = log_fd, .keep_fds = {work->lock, sandbox_fd}, .environment = environment};
    return process_start((const char *[]){program, work->dir, NULL}, &options, error);
}

StageEnding stage_run(const Work *work, const Settings *settings, const char *stage, int sandbox_fd,
                      json_t *timings)
{
    g_autofree char *log = jobdir_log_path(work->dir, stage), *notes = jobdir_notes_path(work->dir, stage);
    g_autofree char *started_at = text_time_now();
    gint64 began = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    g_auto(Fd) log_fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    gboolean ready = (log_fd >= 0 || file_fail(&error, "write", log)) && tree_remove(notes, &error);
    GPid pid = ready ? start(work, stage, sandbox_fd, log_fd, &error) : -1;
    if (pid < 0)
        return ending_with(OUTCOME_RETRY, "system_unavailable", error->message);

    gboolean timed_out;
    int status = process_wait(pid, settings->limits.stage_seconds, &timed_out);
    json_array_append_new(timings,
                          json_pack("{ss ss sf si}", "name", stage, "started_at", started_at, "seconds",
                                    (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC, "exit",
                                    WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)));
    struct stat written;
    if (fstat(log_fd, &written) == 0 && written.st_size == 0)
        unlink(log);
    if (!timed_out)
        return interpret(work, stage, status, log);
    g_autofree char *message =
        g_strdup_printf("the %s stage was stopped after %g seconds (limits.stage_seconds)", stage,
                        settings->limits.stage_seconds);
    return ending_with(OUTCOME_FAULT, "stage_timeout", message);
}
