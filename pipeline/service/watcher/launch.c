#include "service/watcher/launch.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/install.h"
#include "core/base/message.h"
#include "core/base/process.h"
#include "core/job/resident.h"
#include "sandbox/server.h"

enum {
    EXIT_SECONDS = 3
};

struct StageProcess {
    const char *stage;
    GPid pid;
    Fd channel; /* becomes readable when the stage has finished: a resident's socket, or else a pidfd */
};

/* The idle resident stages, by name. NULL while stages are not kept resident. */
static GHashTable *residents;

static char **with_descriptor(char **environment, const char *variable, int fd)
{
    g_autofree char *number = g_strdup_printf("%d", fd);
    return fd >= 0 ? g_environ_setenv(environment, variable, number, TRUE)
                   : g_environ_unsetenv(environment, variable);
}

static GPid start(const char *stage, const Work *work, int log_fd, int sandbox_fd, int channel,
                  GError **error)
{
    g_autofree char *name = g_strconcat("assay-", stage, NULL), *program = install_program(name);
    g_auto(GStrv) environment = with_descriptor(g_get_environ(), SANDBOX_FD_VARIABLE, sandbox_fd);
    environment = with_descriptor(environment, RESIDENT_VARIABLE, channel);
    /* The job's lock is the stage's standard input. So the job stays locked until its last process has gone,
     * even if the worker dies first. */
    ProcessOptions options = {.in = work->lock,
                              .out = log_fd,
                              .err = log_fd,
                              .keep_fds = {channel, sandbox_fd},
                              .environment = environment};
    return process_start((const char *[]){program, work->dir, NULL}, &options, error);
}

static StageProcess *start_resident(const char *stage, const Work *work, int log_fd, int sandbox_fd,
                                    GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        file_fail(error, "start", stage);
        return NULL;
    }
    g_auto(Fd) channel = ends[0];
    g_auto(Fd) far_end = ends[1];
    GPid pid = start(stage, work, log_fd, sandbox_fd, far_end, error);
    return pid < 0 ? NULL
                   : g_memdup2(&(StageProcess){stage, pid, g_steal_fd(&channel)}, sizeof(StageProcess));
}

static gboolean send_job(const StageProcess *resident, const char *dir, int lock, int log_fd)
{
    const int fds[] = {[RESIDENT_LOCK] = lock, [RESIDENT_LOG] = log_fd};
    return message_send(resident->channel, dir, strlen(dir) + 1, fds, RESIDENT_FDS);
}

/* Waits for the process to exit, frees the StageProcess, and returns the wait status. */
static int reap(StageProcess *launch)
{
    fd_close(launch->channel);
    int status = process_wait(launch->pid, EXIT_SECONDS, NULL);
    g_free(launch);
    return status;
}

static StageProcess *start_for_one_job(const char *stage, const Work *work, int log_fd, int sandbox_fd,
                                       GError **error)
{
    GPid pid = start(stage, work, log_fd, sandbox_fd, -1, error);
    if (pid < 0)
        return NULL;
    StageProcess *launch = g_memdup2(&(StageProcess){stage, pid, pidfd_open(pid, 0)}, sizeof(StageProcess));
    if (launch->channel >= 0)
        return launch;
    file_fail(error, "watch", stage);
    launch_end(launch);
    return NULL;
}

StageProcess *launch_start(const char *stage, const Work *work, int log_fd, int sandbox_fd, GError **error)
{
    if (!residents)
        return start_for_one_job(stage, work, log_fd, sandbox_fd, error);
    StageProcess *resident = g_hash_table_lookup(residents, stage);
    g_hash_table_remove(residents, stage);
    if (resident && !send_job(resident, work->dir, work->lock, log_fd))
        reap(g_steal_pointer(&resident));
    return resident ? resident : start_resident(stage, work, log_fd, sandbox_fd, error);
}

gboolean launch_is_over(const StageProcess *launch, int milliseconds)
{
    return poll(&(struct pollfd){.fd = launch->channel, .events = POLLIN}, 1, milliseconds) > 0;
}

int launch_end(StageProcess *launch)
{
    char outcome;
    if (!launch_is_over(launch, 0)) {
        kill(launch->pid, SIGKILL);
    } else if (residents && recv(launch->channel, &outcome, 1, 0) == 1) {
        g_hash_table_insert(residents, (gpointer)launch->stage, launch);
        return W_EXITCODE(outcome, 0);
    }
    return reap(launch);
}

void launch_keep_stages(void)
{
    if (!residents)
        residents = g_hash_table_new(g_str_hash, g_str_equal);
}

/* An empty path in place of a job's folder tells a resident to exit. */
static void dismiss(G_GNUC_UNUSED gpointer stage, gpointer resident, G_GNUC_UNUSED gpointer unused)
{
    send_job(resident, "", STDERR_FILENO, STDERR_FILENO);
}

static void await_exit(G_GNUC_UNUSED gpointer stage, gpointer resident, G_GNUC_UNUSED gpointer unused)
{
    reap(resident);
}

void launch_dismiss_stages(void)
{
    if (!residents)
        return;
    g_hash_table_foreach(residents, dismiss, NULL);
    g_hash_table_foreach(residents, await_exit, NULL);
    g_clear_pointer(&residents, g_hash_table_unref);
}
