#include "sandbox/launcher/child.h"

#include <errno.h>
#include <grp.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "core/base/outcome.h"
#include "sandbox/landlock.h"

enum {
    NOBODY = 65534
};

static sigset_t awaited;
static gboolean interrupted;

void child_prepare_launcher(void)
{
    /* In a session of its own, the sandbox does not get the terminal's Ctrl-C, and cannot type into the
     * terminal. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
}

gboolean child_interrupted(void)
{
    return interrupted;
}

void child_chown(const char *path)
{
    if (geteuid() == 0 && chown(path, NOBODY, NOBODY) != 0 && errno != EINVAL)
        die(OUTCOME_RETRY, "cannot give %s to the user nobody: %s", path, g_strerror(errno));
}

/* Keeps the one capability that gets past file permissions, for a runtime in a private folder. Landlock then
 * decides what a script can open. */
static gboolean keep_file_access(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    __u32 right = CAP_TO_MASK(CAP_DAC_OVERRIDE);
    struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = {{right, right, right}};
    return landlock_version() >= 3 && syscall(SYS_capset, &header, rights) == 0 &&
           prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0) == 0;
}

static void give_up_root(const char *const *needs)
{
    prctl(PR_SET_KEEPCAPS, 1);
    int grouped = setresgid(NOBODY, NOBODY, NOBODY);
    /* In a user namespace that maps only root, there is no `nobody` to change to. */
    if (grouped != 0 && errno == EINVAL)
        return;
    if (grouped != 0 || setgroups(0, NULL) != 0 || setresuid(NOBODY, NOBODY, NOBODY) != 0)
        die(OUTCOME_FAULT, "cannot become the user nobody (%s). Run Assay as an ordinary user",
            g_strerror(errno));
    for (; needs && *needs; needs++)
        if (access(*needs, R_OK) != 0 && errno == EACCES && !keep_file_access())
            die(OUTCOME_FAULT,
                "scripts run as the user nobody, who cannot read %s. Run Assay as an ordinary user, or keep "
                "it and its runtime where all can read them",
                *needs);
}

G_NORETURN static void exec_child(const Child *child, pid_t launcher)
{
    setpgid(0, 0);
    if (child->err)
        dup2(child->err, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (geteuid() == 0)
        give_up_root(child->needs);
    /* Changing the user clears the parent-death signal, so it is set afterwards. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != launcher || chdir("/") != 0)
        _exit(OUTCOME_RETRY);
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
    execve(child->argv[0], (char *const *)child->argv, (char *const *)child->environment);
    die(OUTCOME_FAULT, "cannot run %s: %s", child->argv[0], g_strerror(errno));
}

static gboolean has_ended(pid_t pid)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid == pid;
}

int child_run(const Child *child)
{
    pid_t launcher = getpid(), pid = fork();
    if (pid < 0)
        die(OUTCOME_RETRY, "cannot start %s: %s", child->argv[0], g_strerror(errno));
    if (pid == 0)
        exec_child(child, launcher);
    setpgid(pid, pid);
    if (child->handed)
        close(child->handed);
    while (!interrupted && !has_ended(pid))
        interrupted = sigwaitinfo(&awaited, NULL) == SIGTERM;
    kill(-pid, SIGKILL);
    int status = 0;
    waitpid(pid, &status, 0);
    while (waitpid(-pid, NULL, 0) > 0)
        continue;
    return status;
}
