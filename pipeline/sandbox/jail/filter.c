/* The system calls that a script may make. It can use files, memory and threads, but cannot start a process,
 * open a connection or signal another process. Any call that is not listed fails with ENOSYS, which makes a
 * library fall back or give up. The list must also be safe at the weak level, where there are no
 * namespaces. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/jail/jail.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* clang-format off */
static const char *const ALLOWED[] = {
    "access", "chdir", "close", "close_range", "copy_file_range", "dup", "dup2", "dup3", "faccessat",
    "faccessat2", "fadvise64", "fchdir", "fdatasync", "fstat", "fstatfs", "fsync", "ftruncate", "getcwd",
    "getdents64", "lseek", "lstat", "mknod", "mknodat", "newfstatat", "open", "openat", "pread64", "preadv",
    "preadv2", "pwrite64", "pwritev", "read", "readlink", "readlinkat", "readv", "rename", "renameat",
    "renameat2", "rmdir", "sendfile", "stat", "statfs", "statx", "symlink", "symlinkat", "unlink", "unlinkat",
    "write", "writev",

    "brk", "madvise", "membarrier", "mmap", "mprotect", "mremap", "msync", "munmap",

    "exit", "exit_group", "futex", "getcpu", "rseq", "sched_getaffinity", "sched_yield", "set_robust_list",

    "alarm", "getitimer", "pause", "restart_syscall", "rt_sigaction", "rt_sigpending", "rt_sigprocmask",
    "rt_sigreturn", "rt_sigsuspend", "rt_sigtimedwait", "setitimer", "sigaltstack",

    "epoll_create1", "epoll_ctl", "epoll_pwait", "epoll_wait", "eventfd2", "getsockname", "pipe", "pipe2", "poll",
    "ppoll", "pselect6", "recvfrom", "select",

    "clock_getres", "clock_gettime", "clock_nanosleep", "gettimeofday", "nanosleep", "time", "times",

    "getegid", "geteuid", "getgid", "getgroups", "getpid", "getppid", "getrandom", "getresgid", "getresuid",
    "getrlimit", "getrusage", "gettid", "getuid", "sysinfo", "uname",
};

/* These succeed and do nothing. shutil.copy() and sqlite3 need them to succeed, but Landlock cannot confine
 * them to the jail's own files. */
static const char *const IGNORED[] = {"chmod", "fchmod", "fchmodat", "flock", "readahead", "umask", "utimensat"};

/* These fail as on a file system with no extended attributes, which shutil.move() expects. */
static const char *const UNSUPPORTED[] = {"flistxattr", "listxattr", "llistxattr"};

static const int FILE_CONTROLS[] = {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK};
static const int DEVICE_CONTROLS[] = {FIOCLEX, FIONCLEX, FIONBIO, FIONREAD, TCGETS, TIOCGWINSZ};
/* clang-format on */

static struct sock_filter instructions[BPF_MAXINSNS];
static struct sock_fprog program = {.filter = instructions};

static void check(int result)
{
    errno = -result;
    require(result == 0, "compile the system call filter");
}

static void add_all(scmp_filter_ctx filter, uint32_t action, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check(seccomp_rule_add(filter, action, seccomp_syscall_resolve_name(names[i]), 0));
}

static void allow_if(scmp_filter_ctx filter, const char *name, struct scmp_arg_cmp condition)
{
    check(seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(name), 1, condition));
}

static void add_conditional(scmp_filter_ctx filter, pid_t pid)
{
    for (size_t i = 0; i < COUNT(FILE_CONTROLS); i++)
        allow_if(filter, "fcntl", SCMP_A1(SCMP_CMP_EQ, FILE_CONTROLS[i]));
    for (size_t i = 0; i < COUNT(DEVICE_CONTROLS); i++)
        allow_if(filter, "ioctl", SCMP_A1(SCMP_CMP_EQ, DEVICE_CONTROLS[i]));
    const scmp_datum_t namespaces = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC |
                                    CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET;
    allow_if(filter, "clone", SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD | namespaces, CLONE_THREAD));
    allow_if(filter, "kill", SCMP_A0(SCMP_CMP_EQ, pid));
    allow_if(filter, "tgkill", SCMP_A0(SCMP_CMP_EQ, pid));
    allow_if(filter, "prlimit64", SCMP_A0(SCMP_CMP_EQ, 0));
    allow_if(filter, "prctl", SCMP_A0(SCMP_CMP_EQ, PR_SET_NAME));
    /* asyncio wakes itself through a pair of sockets; neither can be given an address. */
    allow_if(filter, "socketpair", SCMP_A0(SCMP_CMP_EQ, AF_UNIX));
    allow_if(filter, "sendto", SCMP_A4(SCMP_CMP_EQ, 0));
    /* A new folder must give its owner every right, so that the server can empty it afterwards. */
    allow_if(filter, "mkdir", SCMP_A1(SCMP_CMP_MASKED_EQ, S_IRWXU, S_IRWXU));
    allow_if(filter, "mkdirat", SCMP_A2(SCMP_CMP_MASKED_EQ, S_IRWXU, S_IRWXU));
}

void filter_compile(pid_t pid)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    check(filter ? 0 : -ENOMEM);
    add_all(filter, SCMP_ACT_ALLOW, ALLOWED, COUNT(ALLOWED));
    add_all(filter, SCMP_ACT_ERRNO(0), IGNORED, COUNT(IGNORED));
    add_all(filter, SCMP_ACT_ERRNO(ENOTSUP), UNSUPPORTED, COUNT(UNSUPPORTED));
    add_conditional(filter, pid);

    int file = memfd_create("filter", 0);
    check(file >= 0 ? seccomp_export_bpf(filter, file) : -errno);
    ssize_t size = pread(file, instructions, sizeof instructions, 0);
    require(size > 0, "read the system call filter");
    program.len = (unsigned short)((size_t)size / sizeof *instructions);
    close(file);
    seccomp_release(filter);
}

void filter_install(void)
{
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "install the system call filter");
}
