/* What passes between a stage, the sandbox server and a jail, all on SEQPACKET socket pairs.
 *
 *   server -> spare jail, on the line:       one byte, at most once, when no jail has been in use for a while
 *   stage  -> server, on the shared socket:  a Tier in one byte, with one end of a new pair: the lease
 *   server -> stage, on the lease:           the runtime as JSON, with the LEASE_* descriptors
 *   stage  -> jail, on the line:             a JailOrder, with the task (JSON in a file) and then the inputs
 *   jail   -> stage, on the line:            one byte, with the JAIL_* descriptors
 *   jail   -> stage, on the line:            one byte, as the script starts; from here on nothing is trusted
 *   jail   -> stage, on the line:            how the script ended, as JSON, unless it crashed
 *   server -> stage, on the lease:           the jail's wait status, as an int
 *
 * If the task names `next_inputs`, the ending may say that the jail `stays`. Then, any number of times:
 *
 *   stage  -> jail, on the line:             the bytes of each input, a message for each
 *   jail   -> stage, on the line:            how the script ended on those
 *
 * Closing the lease kills the jail. The server sees no script and no input, so no later jail inherits any.
 * This header is also compiled into the interpreter, and so does without GLib. */
#pragma once

#include <limits.h>
#include <stdint.h>

#include "core/base/message.h"

/* Which libraries are imported before a script starts. Each tier includes those before it, and TIERS in
 * python/libraries.py lists their modules. A script can import any library in any tier, only more slowly. */
typedef enum {
    TIER_PLOTLY,
    TIER_MATPLOTLIB,
    TIER_SEABORN,
    TIER_STATSMODELS,
    TIERS
} Tier;

enum {
    LEASE_LINE, /* the line: a socket between the stage and the jail, whose standard input it is */
    LEASE_LOG,  /* its standard output and error */
    LEASE_FDS
};

enum {
    JAIL_OUTPUTS,
    JAIL_CWD,
    JAIL_OPENINGS, /* inotify: watch N reports the first opening of the Nth input */
    JAIL_FDS
};

enum {
    KEPT_INPUT_BYTES = 100000 /* of all inputs together; a socket holds twice that */
};

typedef struct {
    int64_t memory_bytes, disk_bytes, threads;
    int64_t clock;                             /* Unix microseconds */
    char names[MESSAGE_MAX_FDS][NAME_MAX + 1]; /* of the inputs; only those in use are sent */
} JailOrder;
