#include "service/watcher/worker.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/message.h"
#include "core/base/text.h"
#include "core/request/reply.h"
#include "core/spool/jobdir.h"
#include "service/watcher/launch.h"
#include "service/watcher/runner.h"

typedef struct {
    char job[NAME_MAX + 1], dir[PATH_MAX];
    RequestKind kind;
    gboolean crashed, repeated;
} Assignment;

gboolean worker_assign(int channel, const QueueItem *item, const Work *work)
{
    Assignment assignment = {.kind = work->kind, .crashed = item->crashed, .repeated = item->failures > 0};
    g_strlcpy(assignment.job, work->id, sizeof assignment.job);
    g_strlcpy(assignment.dir, work->dir, sizeof assignment.dir);
    return message_send(channel, &assignment, sizeof assignment, &work->lock, 1);
}

static void log_reply(const Work *work, const json_t *json)
{
    Reply reply = reply_read(json);
    g_autofree char *name = text_one_line(json_text_or(work->envelope, "name", ""), 100);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s: %s", work->id, name, status_name(reply.status));
    if (reply.analysis)
        g_string_append_printf(line, " %s v%d", reply.analysis, reply.version);
    if (reply.code)
        g_string_append_printf(line, " (%s: %s)", reply.stage, reply.code);
    fprintf(stderr, "%s\n", line->str);
}

static void set_stoppable(gboolean stoppable)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    if (!stoppable)
        sigaddset(&blocked, SIGTERM);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

static gboolean work_on(const Spool *spool, const WatcherOptions *options, Work *work, int sandbox_fd,
                        GError **error)
{
    set_stoppable(TRUE);
    if (!runner_check(spool, work, sandbox_fd, error))
        return FALSE;
    if (options->lent) {
        complain(OUTCOME_OK, "job %s is checked", work->id);
        return TRUE;
    }
    /* The rest is quick, so finish it even if the watcher is told to stop. */
    set_stoppable(FALSE);
    json_auto_t *reply = runner_conclude(spool, work, error);
    if (reply && !options->quiet)
        log_reply(work, reply);
    return reply != NULL;
}

static Outcome do_assignment(Spool *spool, const WatcherOptions *options, const Assignment *assignment,
                             Fd lock, int sandbox_fd)
{
    g_autoptr(Work) work = g_new(Work, 1);
    *work = (Work){g_strdup(assignment->job), g_strdup(assignment->dir), lock, NULL, assignment->kind};
    g_autoptr(GError) error = NULL;
    g_autofree char *envelope = work_path(work, JOB_ENVELOPE);
    gboolean ready = (work->envelope = json_read(envelope, &error)) && spool_reload(spool, &error);
    if (ready && assignment->crashed)
        runner_note_crash(spool, work);
    if (ready && work_on(spool, options, work, sandbox_fd, &error))
        return OUTCOME_OK;
    return complain(OUTCOME_RETRY, "job %s waits to try again: %s", work->id, error->message);
}

void worker_serve(int channel, Spool *spool, const WatcherOptions *options, int sandbox_fd)
{
    Assignment assignment;
    for (int lock, count = 1;
         message_receive(channel, &assignment, sizeof assignment, &lock, &count) > 0 && count;) {
        /* A job that is being tried again may have been refused a database connection, because idle resident
         * stages held all that the database allows. So it runs without residents. */
        if (assignment.repeated)
            launch_dismiss_stages();
        else
            launch_keep_stages();
        char outcome = (char)do_assignment(spool, options, &assignment, lock, sandbox_fd);
        if (outcome != OUTCOME_OK)
            launch_dismiss_stages();
        send(channel, &outcome, 1, MSG_NOSIGNAL);
        kill(getppid(), SIGCHLD);
    }
    launch_dismiss_stages();
}
