/* The time of day stands still for a script, while sleeping and the monotonic clock work as ever. The library
 * is preloaded, so these take the place of the C library's functions. */
#include <dlfcn.h>
#include <semaphore.h>
#include <sys/time.h>
#include <time.h>

#include "sandbox/jail/jail.h"

#define BILLION 1000000000LL

static bool is_pinned;
static struct timespec pinned;

void clock_pin(int64_t unix_microseconds)
{
    pinned = (struct timespec){unix_microseconds / 1000000, unix_microseconds % 1000000 * 1000};
    is_pinned = true;
}

static int read_real_clock(clockid_t clock, struct timespec *now)
{
    static int (*real)(clockid_t, struct timespec *);
    if (!real)
        real = dlsym(RTLD_NEXT, "clock_gettime");
    return real(clock, now);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!is_pinned || (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE))
        return read_real_clock(clock, now);
    *now = pinned;
    return 0;
}

EXPORT int gettimeofday(struct timeval *restrict now, __attribute__((unused)) void *restrict zone)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    TIMESPEC_TO_TIMEVAL(now, &exact);
    return 0;
}

EXPORT time_t time(time_t *now)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (now)
        *now = exact.tv_sec;
    return exact.tv_sec;
}

/* Some builds of Python wait for a lock until a time of day. They compute that from the pinned clock, so to
 * the kernel it is long past. This turns the deadline into one on the monotonic clock. */
EXPORT int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict deadline)
{
    struct timespec seen, real;
    clock_gettime(CLOCK_REALTIME, &seen);
    read_real_clock(CLOCK_MONOTONIC, &real);
    int64_t nanoseconds = real.tv_nsec + deadline->tv_nsec - seen.tv_nsec + BILLION;
    real.tv_sec += deadline->tv_sec - seen.tv_sec - 1 + nanoseconds / BILLION;
    real.tv_nsec = nanoseconds % BILLION;
    return sem_clockwait(semaphore, CLOCK_MONOTONIC, &real);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
