#include "service/watcher/stage.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/spool/jobdir.h"
#include "service/watcher/launch.h"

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

static StageEnding ending_with(Outcome outcome, Code code, const char *message)
{
    return (StageEnding){.outcome = outcome,
                         .reasons = json_pack("[o]", code_note(code, AS_REASON, message))};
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
        return ending_with(OUTCOME_RETRY, CODE_SYSTEM_UNAVAILABLE,
                           *said ? said : "a stage could not use the disk");
    g_autofree char *message =
        g_strdup_printf("the %s stage ended with %s%s%s", stage, how, *said ? "\nIt last said: " : "", said);
    StageEnding ending = ending_with(OUTCOME_FAULT, CODE_STAGE_CRASHED, message);
    ending.crashed = TRUE;
    return ending;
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
    gboolean timed_out = FALSE;
    int status = ready ? launch_stage(stage, work, log_fd, sandbox_fd, settings->limits.stage_seconds,
                                      &timed_out, &error)
                       : -1;
    if (status < 0)
        return ending_with(OUTCOME_RETRY, CODE_SYSTEM_UNAVAILABLE, error->message);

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
    return ending_with(OUTCOME_FAULT, CODE_STAGE_TIMEOUT, message);
}
