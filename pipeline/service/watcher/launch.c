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

struct Launch {
    const char *stage;
    GPid pid;
    Fd line; /* readable once the job is over: a resident's socket, or else the process's own descriptor */
};

/* The Launch of each stage that waits for a job. NULL when stages do not stay. */
static GHashTable *residents;

static char **with_descriptor(char **environment, const char *variable, int fd)
{
    g_autofree char *number = g_strdup_printf("%d", fd);
    return fd >= 0 ? g_environ_setenv(environment, variable, number, TRUE)
                   : g_environ_unsetenv(environment, variable);
}

static GPid start(const char *stage, const Work *work, int log_fd, int sandbox_fd, int line, GError **error)
{
    g_autofree char *name = g_strconcat("assay-", stage, NULL), *program = install_program(name);
    g_auto(GStrv) environment = with_descriptor(g_get_environ(), SANDBOX_FD_VARIABLE, sandbox_fd);
    environment = with_descriptor(environment, RESIDENT_VARIABLE, line);
    /* The stage shares the job's lock, so that nobody takes the job up before its last process has gone. */
    ProcessOptions options = {.in = work->lock,
                              .out = log_fd,
                              .err = log_fd,
                              .keep_fds = {line, sandbox_fd},
                              .environment = environment};
    return process_start((const char *[]){program, work->dir, NULL}, &options, error);
}

static Launch *start_resident(const char *stage, const Work *work, int log_fd, int sandbox_fd, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        file_fail(error, "start", stage);
        return NULL;
    }
    g_auto(Fd) line = ends[0];
    g_auto(Fd) far_end = ends[1];
    GPid pid = start(stage, work, log_fd, sandbox_fd, far_end, error);
    return pid < 0 ? NULL : g_memdup2(&(Launch){stage, pid, g_steal_fd(&line)}, sizeof(Launch));
}

static gboolean hand_over(const Launch *resident, const char *dir, int lock, int log_fd)
{
    const int fds[] = {[RESIDENT_LOCK] = lock, [RESIDENT_LOG] = log_fd};
    return message_send(resident->line, dir, strlen(dir) + 1, fds, RESIDENT_FDS);
}

/* Waits for the process to exit, frees the Launch, and returns the wait status. */
static int reap(Launch *launch)
{
    fd_close(launch->line);
    int status = process_wait(launch->pid, EXIT_SECONDS, NULL);
    g_free(launch);
    return status;
}

static Launch *start_for_one_job(const char *stage, const Work *work, int log_fd, int sandbox_fd,
                                 GError **error)
{
    GPid pid = start(stage, work, log_fd, sandbox_fd, -1, error);
    if (pid < 0)
        return NULL;
    Launch *launch = g_memdup2(&(Launch){stage, pid, pidfd_open(pid, 0)}, sizeof(Launch));
    if (launch->line >= 0)
        return launch;
    file_fail(error, "watch", stage);
    launch_end(launch);
    return NULL;
}

Launch *launch_start(const char *stage, const Work *work, int log_fd, int sandbox_fd, GError **error)
{
    if (!residents)
        return start_for_one_job(stage, work, log_fd, sandbox_fd, error);
    Launch *resident = g_hash_table_lookup(residents, stage);
    g_hash_table_remove(residents, stage);
    if (resident && !hand_over(resident, work->dir, work->lock, log_fd))
        reap(g_steal_pointer(&resident));
    return resident ? resident : start_resident(stage, work, log_fd, sandbox_fd, error);
}

gboolean launch_is_over(const Launch *launch, int milliseconds)
{
    return poll(&(struct pollfd){.fd = launch->line, .events = POLLIN}, 1, milliseconds) > 0;
}

int launch_end(Launch *launch)
{
    char outcome;
    if (!launch_is_over(launch, 0)) {
        kill(launch->pid, SIGKILL);
    } else if (residents && recv(launch->line, &outcome, 1, 0) == 1) {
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

static void dismiss(G_GNUC_UNUSED gpointer stage, gpointer resident, G_GNUC_UNUSED gpointer unused)
{
    hand_over(resident, "", STDERR_FILENO, STDERR_FILENO);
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
