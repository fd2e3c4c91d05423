/* The server's side: keeps spare jails forked, leases them to stages, and kills and reaps them. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox/jail/jail.h"
#include "sandbox/protocol.h"

enum {
    MAX_JAILS = 256,
    WARM_SPARES = 2,
    IDLE_MS = 200
};

typedef struct {
    pid_t pid;
    int handle; /* a pidfd; -1 once it is reaped */
    bool spare, told_of_idle;
    int ends[LEASE_FDS]; /* the stage's ends of the line and the log, held while the jail is spare */
    int lease;           /* -1 while it is spare, and once its stage has let go */
    char *root;
} Jail;

static struct {
    int socket, self, spares_wanted;
    const char *runtime, *scratch;
    Jail jails[MAX_JAILS]; /* oldest first */
    int count;
    JailSetup next;
    bool forwards;            /* requests for the higher tiers go to other servers; see tiers.c */
    int new_tier, new_socket; /* the tier and socket of a server about to be forked; else `new_tier` is 0 */
} pool;

const JailSetup *pool_jail_setup(void)
{
    return &pool.next;
}

void pool_open(int socket, const char *runtime, bool warm, const char *scratch, const char *readable)
{
    pool.socket = socket;
    pool.runtime = runtime;
    pool.spares_wanted = warm ? WARM_SPARES : 1;
    pool.forwards = warm;
    pool.scratch = *scratch ? scratch : NULL;
    pool.next.readable = readable;
    pool.self = pidfd_open(getpid(), 0);
    require(pool.self >= 0, "open a process descriptor (Linux 5.9 or later is needed)");
    if (!pool.scratch)
        filter_compile(1);
    heap_prepare();
}

static int count_spares(void)
{
    int spares = 0;
    for (int i = 0; i < pool.count; i++)
        spares += pool.jails[i].spare;
    return spares;
}

static void close_ends(Jail *jail)
{
    for (int i = 0; jail->spare && i < LEASE_FDS; i++)
        close(jail->ends[i]);
    jail->spare = false;
}

static void grant_lease(void)
{
    unsigned char tier;
    int lease, count = 1;
    ssize_t size = message_receive(pool.socket, &tier, 1, &lease, &count);
    if (size == 0)
        _exit(EXIT_SUCCESS);
    require(size > 0, "read a request");
    if (count == 0)
        return;
    if (pool.forwards && tier > TIER_PLOTLY && tier < TIERS) {
        pool.new_socket = tier_forward(tier, lease);
        pool.new_tier = pool.new_socket >= 0 ? tier : 0;
        return;
    }
    Jail *jail = pool.jails;
    while (!jail->spare)
        jail++;
    if (!message_send(lease, pool.runtime, strlen(pool.runtime), jail->ends, LEASE_FDS)) {
        close(lease);
        return;
    }
    jail->lease = lease;
    close_ends(jail);
}

static void end_lease(Jail *jail)
{
    kill(jail->pid, SIGKILL);
    close(jail->lease);
    jail->lease = -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void reap(Jail *jail, int *status)
{
    require(TEMP_FAILURE_RETRY(waitpid(jail->pid, status, 0)) == jail->pid, "reap a jail");
    close(jail->handle);
    jail->handle = -1;
}

static void remove_jail(Jail *jail)
{
    close_ends(jail);
    if (jail->root)
        nftw(jail->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(jail->root);
    pool.count--;
    memmove(jail, jail + 1, (size_t)(pool.jails + pool.count - jail) * sizeof *jail);
}

/* Kills a jail that its stage has released, and reaps one that has died. The jail's folders are removed only
 * after both, since the stage reads the outputs from them. */
static void update_jail(Jail *jail, bool died, bool released)
{
    if (released)
        end_lease(jail);
    if (died) {
        int status;
        reap(jail, &status);
        if (jail->lease >= 0)
            send(jail->lease, &status, sizeof status, MSG_NOSIGNAL | MSG_DONTWAIT);
    }
    if (jail->handle < 0 && jail->lease < 0)
        remove_jail(jail);
}

/* Returns whether anything happened within the timeout. */
static bool handle_events(int timeout)
{
    struct pollfd events[2 * MAX_JAILS + 1], *event = events;
    for (int i = 0; i < pool.count; i++) {
        *event++ = (struct pollfd){.fd = pool.jails[i].handle, .events = POLLIN};
        *event++ = (struct pollfd){.fd = pool.jails[i].lease, .events = POLLIN};
    }
    struct pollfd *request = event;
    *request = (struct pollfd){.fd = count_spares() > 0 ? pool.socket : -1, .events = POLLIN};
    int ready = (int)TEMP_FAILURE_RETRY(poll(events, (nfds_t)(request - events) + 1, timeout));
    require(ready >= 0, "wait for requests");
    for (int i = pool.count - 1; i >= 0; i--) {
        event -= 2;
        update_jail(&pool.jails[i], event[0].revents != 0, event[1].revents != 0);
    }
    if (request->revents && count_spares() > 0)
        grant_lease();
    return ready > 0;
}

static void prepare_fork(void)
{
    int line[2], log[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, line) == 0, "make a jail's socket");
    require(pipe(log) == 0, "make a jail's log");
    pool.next.line = line[1];
    pool.next.log = log[1];
    if (pool.scratch)
        require(asprintf(&pool.next.root, "%s/XXXXXX", pool.scratch) > 0 && mkdtemp(pool.next.root),
                "make a jail's folder");
    else
        require(unshare(CLONE_NEWPID) == 0, "make a process namespace");
    pool.jails[pool.count] = (Jail){.spare = true,
                                    .ends = {[LEASE_LINE] = line[0], [LEASE_LOG] = log[0]},
                                    .lease = -1,
                                    .root = pool.next.root};
}

static bool must_announce_idle(void)
{
    /* All spares are told at once, so if any has not been told, the newest has not. */
    return count_spares() == pool.count && !pool.jails[pool.count - 1].told_of_idle;
}

static void announce_idle(void)
{
    for (Jail *jail = pool.jails; jail < pool.jails + pool.count; jail++) {
        if (!jail->told_of_idle)
            send(jail->ends[LEASE_LINE], "", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
        jail->told_of_idle = true;
    }
}

int pool_serve(void)
{
    while (!pool.new_tier) {
        if (count_spares() >= pool.spares_wanted || pool.count == MAX_JAILS) {
            if (!handle_events(must_announce_idle() ? IDLE_MS : -1))
                announce_idle();
        } else if (!handle_events(0)) { /* serve any waiting stage first, since a fork is slow */
            prepare_fork();
            break;
        }
    }
    return pool.new_tier;
}

int pool_leave(void)
{
    int socket = STDERR_FILENO + 1;
    require(dup2(pool.new_socket, socket) == socket && close_range(socket + 1, ~0U, 0) == 0,
            "close the first server's descriptors");
    pool.count = pool.new_tier = 0;
    return socket;
}

void pool_adopt(pid_t pid)
{
    if (pool.new_tier) {
        close(pool.new_socket);
        pool.new_tier = 0;
        return;
    }
    if (!pool.scratch)
        require(setns(pool.self, CLONE_NEWPID) == 0, "return to the server's process namespace");
    close(pool.next.line);
    close(pool.next.log);
    Jail *jail = &pool.jails[pool.count++];
    jail->pid = pid;
    jail->handle = pidfd_open(pid, 0);
    require(jail->handle >= 0, "watch a jail");
}
