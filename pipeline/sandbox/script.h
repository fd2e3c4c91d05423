/* One script in one jail: what to run, and what came of it. */
#pragma once

#include "core/spool/settings.h"
#include "sandbox/protocol.h"

typedef enum {
    SCRIPT_PENDING, /* not run, or its server was lost */
    SCRIPT_SUCCEEDED,
    SCRIPT_FAILED, /* `report` says how, if it could */
    SCRIPT_TIMED_OUT,
    SCRIPT_FLOODED,   /* it printed more than it may write to a folder */
    SCRIPT_CANCELLED, /* another script's `collect` returned FALSE */
} ScriptEnding;

/* A jail that has run a script, and waits to run it again. */
typedef struct Session KeptJail;

void kept_jail_free(KeptJail *session);

typedef struct Script Script;
struct Script {
    json_t *task;      /* for python/loader.py */
    GPtrArray *inputs; /* paths, copied into DATA_DIR under their last names */
    gint64 clock;      /* Unix microseconds */
    /* These override sandbox.memory_mb and sandbox.script_seconds, unless they are 0. */
    gint64 memory_mb;
    double most_seconds;
    /* Called when the script has ended, perhaps on another thread, with descriptors of OUTPUT_DIR and of the
     * working folder. The script controls what is in those folders. Returning FALSE cancels all other
     * scripts. */
    gboolean (*collect)(Script *script, int outputs, int cwd);
    gpointer owner;
    /* May be NULL. Otherwise the jail is left here if it can stay, and one that is here already is used if
     * the inputs are small. That halves the time. All who share it must have the same task and names of
     * inputs. What a run does to the libraries lasts into the next, so no verdict may rest on such a run
     * alone. */
    KeptJail **kept;

    ScriptEnding ending;
    json_t *report;  /* an Ending of python/execute.py, on success too; NULL after a crash or os._exit() */
    int wait_status; /* when it failed without a report */
    double seconds;
    gboolean *opened; /* for each input */
    GString *log;     /* the start and the end of what it printed */
    gint64 printed;   /* bytes, kept or not */
    json_t *about;    /* {runtime: versions, isolation} */
};

/* Guesses from the script's text which libraries it needs. The stage does this because the server must never
 * see a script. A wrong guess costs only time. */
Tier script_tier(const char *source);

/* Runs `source`, with all its randomness following from `seed`. */
Script *script_new_run(const char *source, int seed);

/* Runs python/check.py on `source`, which is to name each of `filenames`. */
Script *script_new_check(const char *source, json_t *filenames);

void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* Runs the script in a jail leased from `server`, unless `cancel` (an eventfd) is or becomes readable. FALSE
 * means that the sandbox failed, not the script, and leaves the script PENDING. */
gboolean script_run(Script *script, int server, int cancel, const Settings *settings, GError **error);
