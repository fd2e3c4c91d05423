#include "service/watcher/stage.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/spool/cancel.h"
#include "core/spool/jobdir.h"
#include "service/watcher/launch.h"

enum {
    POLL_MS = 100
};

struct StartedStage {
    char *log, *notes;
    Fd log_fd;
    StageProcess *launch; /* NULL if it could not start */
    GError *error;
};

void stage_ending_clear(StageEnding *ending)
{
    json_decref(ending->reasons);
    ending->reasons = NULL;
}

StageEnding stage_ending_new(Outcome outcome, Code code, const char *message)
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

/* Works out a stage's ending from its wait status and notes. A failure for which the notes give no reason is
 * a crash, unless the stage asked to be tried again. */
static StageEnding interpret(const Work *work, const char *stage, int status, const char *log)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == OUTCOME_OK)
        return (StageEnding){0};
    json_auto_t *notes = jobdir_read_notes(work->dir, stage);
    json_t *reasons = json_object_get(notes, "reasons");
    if (json_array_size(reasons) > 0 &&
        (code == OUTCOME_REJECT || code == OUTCOME_RETRY || code == OUTCOME_FAULT))
        return (StageEnding){.outcome = (Outcome)code, .reasons = json_incref(reasons)};

    g_autofree char *said = last_line(log), *how = process_describe(status);
    if (code == OUTCOME_RETRY)
        return stage_ending_new(OUTCOME_RETRY, CODE_SYSTEM_UNAVAILABLE,
                                *said ? said : "a stage could not use the disk");
    g_autofree char *message =
        g_strdup_printf("the %s stage ended with %s%s%s", stage, how, *said ? "\nIt last said: " : "", said);
    StageEnding ending = stage_ending_new(OUTCOME_FAULT, CODE_STAGE_CRASHED, message);
    ending.crashed = TRUE;
    return ending;
}

static StartedStage *start(const Work *work, const char *stage, int sandbox_fd)
{
    StartedStage *started = g_new(StartedStage, 1);
    *started = (StartedStage){.log = jobdir_log_path(work->dir, stage),
                              .notes = jobdir_notes_path(work->dir, stage)};
    started->log_fd = open(started->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (started->log_fd < 0)
        file_fail(&started->error, "write", started->log);
    else if (tree_remove(started->notes, &started->error))
        started->launch = launch_start(stage, work, started->log_fd, sandbox_fd, &started->error);
    return started;
}

static void started_free(StartedStage *started)
{
    fd_close(started->log_fd);
    g_clear_error(&started->error);
    g_free(started->notes);
    g_free(started->log);
    g_free(started);
}

void stage_abandon(StartedStage *started)
{
    if (started->launch)
        launch_end(started->launch);
    unlink(started->log);
    unlink(started->notes);
    started_free(started);
}

static StageEnding conclude(const Work *work, const char *stage, StartedStage *started, gint64 began,
                            json_t *timing)
{
    int status = launch_end(started->launch);
    json_object_set_new(timing, "seconds",
                        json_real((double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC));
    json_object_set_new(timing, "exit",
                        json_integer(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)));
    struct stat written;
    if (fstat(started->log_fd, &written) == 0 && written.st_size == 0)
        unlink(started->log);
    return interpret(work, stage, status, started->log);
}

static void time_out(StageEnding *ending, const char *stage, double seconds)
{
    g_autofree char *message =
        g_strdup_printf("the %s stage was stopped after %g seconds (limits.stage_seconds)", stage, seconds);
    stage_ending_clear(ending);
    *ending = stage_ending_new(OUTCOME_FAULT, CODE_STAGE_TIMEOUT, message);
}

/* A stage that was started early is timed from this call, so that the stages' times do not overlap. */
StageEnding stage_run_in_chain(const Work *work, const Settings *settings, const char *const *stage,
                               int sandbox_fd, json_t *timings, StartedStage **ahead)
{
    g_autofree char *started_at = text_time_now(), *fetching = work_path(work, JOB_FETCHING);
    gint64 began = g_get_monotonic_time();
    StartedStage *started = *ahead ? g_steal_pointer(ahead) : start(work, *stage, sandbox_fd);
    if (!started->launch) {
        StageEnding ending =
            stage_ending_new(OUTCOME_RETRY, CODE_SYSTEM_UNAVAILABLE, started->error->message);
        started_free(started);
        return ending;
    }
    gboolean late = FALSE;
    while (!late && !launch_is_over(started->launch, POLL_MS) &&
           (g_str_equal(*stage, JOB_LAST_STAGE) || !cancel_is_asked(work->dir, work->envelope))) {
        late = (double)(g_get_monotonic_time() - began) > settings->limits.stage_seconds * G_USEC_PER_SEC;
        if (stage[1] && !*ahead && file_exists(fetching))
            *ahead = start(work, stage[1], sandbox_fd);
    }
    json_t *timing = json_pack("{ss ss}", "name", *stage, "started_at", started_at);
    json_array_append_new(timings, timing);
    StageEnding ending = conclude(work, *stage, started, began, timing);
    started_free(started);
    if (late)
        time_out(&ending, *stage, settings->limits.stage_seconds);
    if (ending.outcome != OUTCOME_OK) {
        g_clear_pointer(ahead, stage_abandon);
        unlink(fetching);
    }
    return ending;
}

StageEnding stage_run(const Work *work, const Settings *settings, const char *stage, int sandbox_fd,
                      json_t *timings)
{
    return stage_run_in_chain(work, settings, (const char *[]){stage, NULL}, sandbox_fd, timings,
                              &(StartedStage *){NULL});
}
