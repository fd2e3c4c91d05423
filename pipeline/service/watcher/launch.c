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
#include "core/spool/cancel.h"
#include "core/spool/jobdir.h"
#include "sandbox/server.h"

enum {
    EXIT_SECONDS = 3,
    CANCEL_POLL_MS = 250
};

typedef struct {
    GPid pid;
    Fd line;
} Resident;

/* By stage. NULL when stages do not stay. */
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

static Resident *start_resident(const char *stage, const Work *work, int log_fd, int sandbox_fd,
                                GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        file_fail(error, "start", stage);
        return NULL;
    }
    g_auto(Fd) line = ends[0];
    g_auto(Fd) far_end = ends[1];
    GPid pid = start(stage, work, log_fd, sandbox_fd, far_end, error);
    return pid < 0 ? NULL : g_memdup2(&(Resident){pid, g_steal_fd(&line)}, sizeof(Resident));
}

static gboolean hand_over(const Resident *resident, const char *dir, int lock, int log_fd)
{
    const int fds[] = {[RESIDENT_LOCK] = lock, [RESIDENT_LOG] = log_fd};
    return message_send(resident->line, dir, strlen(dir) + 1, fds, RESIDENT_FDS);
}

/* Waits for a resident stage to exit, frees it, and returns its wait status. */
static int reap_resident(Resident *resident)
{
    close(resident->line);
    int status = process_wait(resident->pid, EXIT_SECONDS, NULL);
    g_free(resident);
    return status;
}

/* Waits until `fd` can be read. Returns FALSE if the stage is to be killed instead. */
static gboolean await_stage(const char *stage, const Work *work, int fd, double seconds, gboolean *timed_out)
{
    struct pollfd ending = {.fd = fd, .events = POLLIN};
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    for (gint64 left; (left = (deadline - g_get_monotonic_time()) / 1000) > 0;) {
        if (poll(&ending, 1, (int)MIN(left, CANCEL_POLL_MS)) > 0)
            return TRUE;
        if (!g_str_equal(stage, JOB_LAST_STAGE) && cancel_is_asked(work->dir, work->envelope))
            return FALSE;
    }
    *timed_out = TRUE;
    return FALSE;
}

static int await_outcome(const char *stage, const Work *work, Resident *resident, double seconds,
                         gboolean *timed_out)
{
    char outcome;
    if (!await_stage(stage, work, resident->line, seconds, timed_out)) {
        kill(resident->pid, SIGKILL);
    } else if (recv(resident->line, &outcome, 1, 0) == 1) {
        g_hash_table_insert(residents, (gpointer)stage, resident);
        return W_EXITCODE(outcome, 0);
    }
    return reap_resident(resident);
}

int launch_stage(const char *stage, const Work *work, int log_fd, int sandbox_fd, double seconds,
                 gboolean *timed_out, GError **error)
{
    if (!residents) {
        GPid pid = start(stage, work, log_fd, sandbox_fd, -1, error);
        if (pid < 0)
            return -1;
        g_auto(Fd) handle = pidfd_open(pid, 0);
        if (handle >= 0 && !await_stage(stage, work, handle, seconds, timed_out))
            kill(pid, SIGKILL);
        return process_wait(pid, 0, NULL);
    }
    Resident *resident = g_hash_table_lookup(residents, stage);
    g_hash_table_remove(residents, stage);
    if (resident && !hand_over(resident, work->dir, work->lock, log_fd))
        reap_resident(g_steal_pointer(&resident));
    if (!resident)
        resident = start_resident(stage, work, log_fd, sandbox_fd, error);
    return resident ? await_outcome(stage, work, resident, seconds, timed_out) : -1;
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
    reap_resident(resident);
}

void launch_dismiss_stages(void)
{
    if (!residents)
        return;
    g_hash_table_foreach(residents, dismiss, NULL);
    g_hash_table_foreach(residents, await_exit, NULL);
    g_clear_pointer(&residents, g_hash_table_unref);
}
