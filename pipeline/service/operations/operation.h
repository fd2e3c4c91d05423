/* What Assay can be asked to do. operations.def defines each operation once. The three doors (the command
 * line, the pages and MCP) only turn their own kind of input into a Call, and its result into output. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

typedef enum {
    DOOR_SHELL = 1,
    DOOR_PAGES = 2,
    DOOR_MCP = 4,
} Door;

typedef enum {
    ARGUMENT_TEXT,
    ARGUMENT_NAME, /* an id. A path stands for its last part, so that a job's folder names the job */
    ARGUMENT_FLAG,
    ARGUMENT_NUMBER,  /* whole, from `least` to `most` */
    ARGUMENT_VERSION, /* "2" or "v2" */
    ARGUMENT_TABLES,  /* an object of texts, such as a table map, which each door spells in its own way */
} ArgumentType;

typedef enum {
    OPTION,   /* on the command line, --name */
    OPTIONAL, /* on the command line, OPTIONAL and REQUIRED arguments are given by position */
    REQUIRED,
} ArgumentUse;

typedef struct {
    const char *name; /* the command line spells "_" as "-" */
    ArgumentType type;
    ArgumentUse use;
    const char *placeholder, *help;
    gint64 least, most;         /* a `most` of 0 is G_MAXINT */
    const char *const *choices; /* for help and forms; the operation checks them */
    char letter;                /* its short option */
    gboolean repeats;           /* it takes all the words that are left, as an array */
} Argument;

typedef enum {
    NEEDS_NO_SPOOL,
    READS_SPOOL,
    READS_DATABASE, /* and the spool */
    WRITES,
} Effect;

typedef struct Call Call;

/* Returns the result, which is an object, or sets an error. */
typedef json_t *OperationRun(Call *call, GError **error);

typedef struct {
    const char *name;
    Door doors; /* DOOR_SHELL makes it `assay NAME`, and DOOR_PAGES gives it a form at /NAME */
    Effect effect;
    const char *tool; /* its name in MCP, if it is offered there */
    const char *summary, *details;
    const Argument *arguments; /* ended by one with no name */
    const char *usage;         /* for --help, where the arguments alone would mislead */
    const char *request;       /* MCP takes a request of this schema, in place of `arguments` */
    const char *list;          /* --json prints this member of the result, rather than all of it */
    const char *csv;           /* this member of the result can be had as CSV */
    gboolean no_json;          /* the command has no --json */
    gboolean never_cut;        /* the result holds a recipe, which must reach an agent whole */
    gboolean overtakes;        /* it writes, but must not wait behind other calls that do */
    OperationRun *run;         /* NULL for a command that starts a door */
} Operation;

/* Ended by one with no name. */
extern const Operation OPERATIONS[];

/* Each gives NULL when there is none of that name. */
const Operation *operation_named(const char *name);
const Argument *operation_argument(const Operation *operation, const char *name);

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
} Format;

/* One use of an operation. */
struct Call {
    /* Set by the door. */
    const Operation *operation;
    Door door;
    const char *spool_dir;
    Format format;
    json_t *arguments;
    json_t *request;                                   /* see Operation.request; the lint stage checks it */
    void (*on_progress)(Call *call, const char *text); /* NULL shows it on the terminal */
    gpointer data;
    const gint *cancelled; /* an atomic flag that another thread may set; may be NULL */

    /* Set by call_run() and the operation. */
    Spool *spool;
    Outcome outcome; /* the exit status that goes with the result: REJECT for a rejection, say */
    char *text;      /* the result in words and safe for a terminal, if the operation has its own */
    GString *file;   /* the bytes of the file that was asked for */
};

Call *call_new(const Operation *operation, Door door, const char *spool_dir);
void call_free(Call *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Call, call_free)

/* Each checks and sets an argument: from what was typed, or from JSON. A NULL or null leaves it out. */
gboolean call_set_text(Call *call, const char *name, const char *text, GError **error);
gboolean call_set_json(Call *call, const char *name, json_t *value, GError **error);

/* Opens the spool, anew for each call so that a change of settings needs no restart, and runs the operation.
 */
json_t *call_run(Call *call, GError **error);
