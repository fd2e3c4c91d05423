/* A preloaded library that makes the Nth change to a spool go wrong, counting across all processes.
 *
 * FAULT_ROOT is the spool. FAULT_PLAN is a file holding a Plan, which tests/support/faults.py rewrites
 * between jobs. Each change is described in FAULT_PLAN.log. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct {
    atomic_int changes; /* so far */
    int at[2];          /* the changes that go wrong, from 1 */
    int error;          /* their errno, or 0 to kill */
    int victim;         /* whom to kill; 0 is the process that makes the change */
} Plan;

static Plan *plan;
static const char *root;
static char log_path[PATH_MAX];

__attribute__((constructor)) static void load_plan(void)
{
    const char *path = getenv("FAULT_PLAN");
    root = getenv("FAULT_ROOT");
    int fd = path && root ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    snprintf(log_path, sizeof log_path, "%s.log", path);
}

static void describe(int number, const char *call, const char *path)
{
    FILE *log = fopen(log_path, "ae");
    if (!log)
        return;
    fprintf(log, "%d %d %s %s %s\n", number, getpid(), program_invocation_short_name, call, path);
    fclose(log);
}

static bool path_fails(const char *call, const char *path)
{
    if (!plan || strncmp(path, root, strlen(root)) != 0 || path[strlen(root)] != '/')
        return false;
    int number = ++plan->changes;
    describe(number, call, path + strlen(root) + 1);
    if (number != plan->at[0] && number != plan->at[1])
        return false;
    if (!plan->error)
        kill(plan->victim ? plan->victim : getpid(), SIGKILL);
    errno = plan->error;
    return plan->error != 0;
}

static bool fd_fails(const char *call, int fd)
{
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return plan && readlink(link, path, sizeof path - 1) > 0 && path_fails(call, path);
}

#define WRAP(type, name, parameters, arguments, fails, subject)                                              \
    type name parameters                                                                                     \
    {                                                                                                        \
        __typeof__(name) *real = dlsym(RTLD_NEXT, #name);                                                    \
        return fails(#name, subject) ? -1 : real arguments;                                                  \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved names. */
WRAP(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), fd_fails, fd)
WRAP(ssize_t, writev, (int fd, const struct iovec *parts, int count), (fd, parts, count), fd_fails, fd)
WRAP(ssize_t, sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size), fd_fails, to)
WRAP(int, fsync, (int fd), (fd), fd_fails, fd)
WRAP(int, mkdir, (const char *path, mode_t mode), (path, mode), path_fails, path)
WRAP(int, link, (const char *from, const char *to), (from, to), path_fails, to)
WRAP(int, symlink, (const char *from, const char *to), (from, to), path_fails, to)
WRAP(int, rename, (const char *from, const char *to), (from, to), path_fails, to)
WRAP(int, renameat2, (int from_dir, const char *from, int to_dir, const char *to, unsigned flags),
     (from_dir, from, to_dir, to, flags), path_fails, to)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
