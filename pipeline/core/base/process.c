#include "core/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/outcome.h"

typedef struct {
    const ProcessOptions *options;
    pid_t parent;
} ChildSetup;

static void set_up_child(gpointer data)
{
    const ChildSetup *setup = data;
    const ProcessOptions *options = setup->options;
    prctl(PR_SET_PDEATHSIG, options->death_signal ? options->death_signal : SIGKILL);
    /* If the parent died before prctl(), the signal will never come. */
    if (getppid() != setup->parent)
        _exit(OUTCOME_RETRY);
    if (options->own_group)
        setpgid(0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(options->keep_fds); i++)
        if (options->keep_fds[i] > 0)
            fcntl(options->keep_fds[i], F_SETFD, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

GPid process_start(const char *const *argv, const ProcessOptions *options, GError **error)
{
    ChildSetup setup = {options, getpid()};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES;
    if (!options->in)
        flags |= G_SPAWN_CHILD_INHERITS_STDIN;
    GPid pid;
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, (const char *const *)options->environment, flags,
                                          set_up_child, &setup, options->in ? options->in : -1,
                                          options->out ? options->out : -1, options->err ? options->err : -1,
                                          NULL, NULL, 0, &pid, NULL, NULL, NULL, error))
        return -1;
    return pid;
}

int process_wait(GPid pid, double seconds, gboolean *timed_out)
{
    g_auto(Fd) handle = seconds > 0 ? pidfd_open(pid, 0) : -1;
    struct pollfd ending = {.fd = handle, .events = POLLIN};
    gboolean late =
        handle >= 0 && TEMP_FAILURE_RETRY(poll(&ending, 1, (int)MIN(seconds * 1000, G_MAXINT))) == 0;
    if (late)
        kill(getpgid(pid) == pid ? -pid : pid, SIGKILL);
    if (timed_out)
        *timed_out = late;
    int status = W_EXITCODE(OUTCOME_FAULT, 0);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status;
}

char *process_describe(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return g_strdup_printf("signal %d (%s)", WTERMSIG(wait_status), g_strsignal(WTERMSIG(wait_status)));
    return g_strdup_printf("exit status %d", WEXITSTATUS(wait_status));
}

gboolean process_run_shell(const char *command, const char *input, double seconds, GString *output,
                           GError **error)
{
    /* The streams are files in memory. With pipes, a command that reads nothing or prints a lot could block
     * us or itself. */
    g_auto(Fd) in = memfd_create("input", MFD_CLOEXEC);
    g_auto(Fd) out = memfd_create("output", MFD_CLOEXEC);
    if (in < 0 || out < 0 || !fd_write_all(in, input, strlen(input)) || lseek(in, 0, SEEK_SET) != 0)
        return file_fail(error, "prepare the input of", command);

    /* If we die, only our direct child gets a signal. So that child is an outer shell, which then kills its
     * whole process group, and with it every process that the command started. */
    const char *argv[] = {
        "/bin/sh", "-c",    "trap 'kill -KILL 0' TERM; exec 3<&0; /bin/sh -c \"$1\" <&3 3<&- & wait $!",
        "sh",      command, NULL};
    ProcessOptions options = {
        .in = in, .out = output ? out : STDERR_FILENO, .own_group = TRUE, .death_signal = SIGTERM};
    GPid pid = process_start(argv, &options, error);
    if (pid < 0)
        return FALSE;
    gboolean timed_out;
    int status = process_wait(pid, seconds, &timed_out);
    if (status != 0) {
        g_autofree char *ending =
            timed_out ? g_strdup_printf("no answer within %g seconds", seconds) : process_describe(status);
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "the command `%s` ended with %s", command, ending);
        return FALSE;
    }
    g_autoptr(GMappedFile) printed = output ? g_mapped_file_new_from_fd(out, FALSE, error) : NULL;
    if (printed && g_mapped_file_get_length(printed) > 0)
        g_string_append_len(output, g_mapped_file_get_contents(printed),
                            (gssize)g_mapped_file_get_length(printed));
    return !output || printed;
}
