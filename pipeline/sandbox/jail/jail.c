/* Turns a fork of the server into a jail: gives it its folders and inputs, then takes its rights away. */
#include "sandbox/jail/jail.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sysexits.h>
#include <unistd.h>

#include "sandbox/protocol.h"

enum {
    OPEN_FILES = 1024
};

static bool awaiting_order;

bool jail_await_idle(void)
{
    char start[2];
    return recv(STDIN_FILENO, start, sizeof start, MSG_PEEK) == 1 && recv(STDIN_FILENO, start, 1, 0) == 1;
}

void give_up(const char *action)
{
    int cause = errno;
    dprintf(STDERR_FILENO, "cannot %s: %s\n", action, strerror(cause));
    /* A spare jail waits for an order before it exits, so that a stage reads the message. Otherwise the
     * server would fork one failing spare after another. */
    while (awaiting_order && jail_await_idle())
        continue;
    bool temporary = cause == ENOMEM || cause == ENOSPC || cause == EAGAIN || cause == EMFILE ||
                     cause == ENFILE || cause == EIO || cause == EPIPE;
    _exit(temporary ? EX_TEMPFAIL : EX_SOFTWARE);
}

void jail_prepare(void)
{
    const JailSetup *setup = pool_jail_setup();
    require(dup2(setup->line, STDIN_FILENO) >= 0 && dup2(setup->log, STDOUT_FILENO) >= 0 &&
                dup2(setup->log, STDERR_FILENO) >= 0,
            "set up the standard streams");
    awaiting_order = true;
    require(close_range(STDERR_FILENO + 1, ~0U, 0) == 0, "close the server's descriptors");
    require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "follow the server");
    if (setup->root)
        filter_compile(getpid());
    else
        require(unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS) == 0,
                "make the namespaces");
}

static void lower_limit(int resource, int64_t value)
{
    struct rlimit limit;
    require(getrlimit(resource, &limit) == 0, "read a limit");
    if ((rlim_t)value < limit.rlim_max)
        limit.rlim_max = (rlim_t)value;
    limit.rlim_cur = limit.rlim_max;
    require(setrlimit(resource, &limit) == 0, "set a limit");
}

static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    require(syscall(SYS_capset, &header, none) == 0, "drop capabilities");
}

static void lock_in(const JailSetup *setup, const JailOrder *order)
{
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "give up new privileges");
    if (setup->root) {
        landlock_confine(setup->readable);
    } else {
        /* In a new user namespace the script cannot change the mounts, and RLIMIT_NPROC counts only its
         * threads. */
        require(unshare(CLONE_NEWUSER) == 0, "make a user namespace");
        drop_capabilities();
        lower_limit(RLIMIT_NPROC, order->threads);
    }
    lower_limit(RLIMIT_AS, order->memory_bytes);
    lower_limit(RLIMIT_FSIZE, order->disk_bytes);
    lower_limit(RLIMIT_NOFILE, OPEN_FILES);
    lower_limit(RLIMIT_CORE, 0);
    clock_pin(order->clock);
    filter_install();
}

static void hand_over(int openings)
{
    int fds[JAIL_FDS] = {[JAIL_OUTPUTS] = open(jail_folder(FOLDER_OUTPUTS), O_RDONLY | O_DIRECTORY),
                         [JAIL_CWD] = open(".", O_RDONLY | O_DIRECTORY),
                         [JAIL_OPENINGS] = openings};
    require(message_send(STDIN_FILENO, "", 1, fds, JAIL_FDS), "answer the stage");
    for (int i = 0; i < JAIL_FDS; i++)
        close(fds[i]);
}

int jail_enter(void)
{
    static JailOrder order;
    int fds[MESSAGE_MAX_FDS], count = MESSAGE_MAX_FDS;
    if (message_receive(STDIN_FILENO, &order, sizeof order, fds, &count) <= 0 || count == 0)
        _exit(EX_TEMPFAIL);
    awaiting_order = false;

    const JailSetup *setup = pool_jail_setup();
    folders_make(setup->root, order.disk_bytes);
    int openings = inotify_init1(IN_NONBLOCK);
    require(openings >= 0, "watch the inputs (see sysctl fs.inotify.max_user_instances)");
    for (int i = 1; i < count; i++)
        folders_add_input(fds[i], order.names[i - 1], openings);
    folders_seal_inputs(setup->root);
    hand_over(openings);
    lock_in(setup, &order);
    return fds[0];
}
