/* assay-jail.so: the part of the sandbox that runs inside the interpreter. python/loader.py calls it thus:
 *
 *   pool_open()
 *   loop: pool_serve(), fork(), and in the parent pool_adopt()
 *   in a child that is to be a jail: jail_prepare(), jail_await_idle(), jail_enter(), and then the script
 *   in a child that is to serve a tier: pool_leave(), its imports, and then all of this from pool_open()
 *
 * No function here returns a failure: each prints the cause and ends its process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define EXPORT __attribute__((visibility("default")))

/* `scratch` is empty under namespaces. At the weak level it is where the jails' folders go, and `readable`
 * has a line for each path that a script may read. The strings must outlive the process. A server that is not
 * `warm` keeps one spare jail, and serves every tier itself. */
EXPORT void pool_open(int socket, const char *runtime, bool warm, const char *scratch, const char *readable);

/* Leases jails, and reaps them, until the caller must fork. Returns 0 when the fork is to be a jail, and
 * otherwise the Tier that it is to serve. Exits once nobody holds the socket. */
EXPORT int pool_serve(void);
EXPORT void pool_adopt(pid_t pid);

/* For a fork that is to serve a tier: lets go of its parent's jails, and returns its own socket. */
EXPORT int pool_leave(void);

/* Under namespaces the server has no writable folder. Between these two calls it can write in
 * jail_folder(FOLDER_OUTPUTS), as importing matplotlib requires. */
EXPORT void folders_mount_scratch(void);
EXPORT void folders_unmount_scratch(void);

/* Sets up as much of the jail as it can before a stage has sent its JailOrder. */
EXPORT void jail_prepare(void);

/* Waits for a message. Returns true if the server says that no jail is in use, which leaves time to warm up,
 * and false if a JailOrder is waiting for jail_enter(). */
EXPORT bool jail_await_idle(void);

/* Waits for a JailOrder, sets up its folders and limits, and gives up all further rights. Returns the
 * descriptor of the file that holds the task. */
EXPORT int jail_enter(void);

typedef enum {
    FOLDER_DATA,
    FOLDER_OUTPUTS,
    FOLDER_TEMPORARY,
    FOLDERS
} Folder;

EXPORT const char *jail_folder(Folder folder);

/* What the pool has made ready for the jail that is forked next. */
typedef struct {
    int line, log;        /* the jail's ends of LEASE_LINE and LEASE_LOG */
    char *root;           /* holds the jail's folders at the weak level; NULL under namespaces */
    const char *readable; /* see pool_open() */
} JailSetup;

const JailSetup *pool_jail_setup(void);

/* Passes a request for a lease on to the server of a Tier, and closes it. Returns -1, or if that server has
 * yet to be forked, the socket that it is to serve. */
int tier_forward(int tier, int lease);

/* Says "cannot ACTION: errno" and exits, with 75 if waiting may help and otherwise 70. */
_Noreturn void give_up(const char *action);

static inline void require(bool done, const char *action)
{
    if (!done)
        give_up(action);
}

/* Makes the jail's folders, each of `disk_bytes` under namespaces, and enters its working folder. */
void folders_make(const char *root, int64_t disk_bytes);

/* Copies an input into FOLDER_DATA, closes it, and has `openings` watch the copy. */
void folders_add_input(int input, const char *name, int openings);
void folders_seal_inputs(const char *root);

/* filter_compile() builds the seccomp filter for the process `pid`, which is slow. filter_install() applies
 * it, which is quick. */
void filter_compile(pid_t pid);
void filter_install(void);

/* Leaves the process only the `readable` paths and its own folders, if the kernel has Landlock. */
void landlock_confine(const char *readable);

/* Stops the time of day for this process. */
void clock_pin(int64_t unix_microseconds);

/* Readies the server's heap for its forks. It changes nothing but their speed. */
void heap_prepare(void);
