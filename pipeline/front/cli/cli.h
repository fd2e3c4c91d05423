/* What the subcommands of `assay` share. Each is a function that main.c lists. */
#pragma once

#include "core/base/outcome.h"
#include "core/spool/spool.h"

typedef struct {
    const char *name, *arguments, *summary; /* from main.c's table */
    const char *spool_dir;                  /* by --spool, ASSAY_SPOOL or the default */
    gboolean spool_named;                   /* not the default */
    int argc;                               /* argv[0] is the subcommand */
    char **argv;
    gboolean json; /* --json was given */
} Cli;

typedef enum {
    CLI_PLAIN,
    CLI_WITH_JSON
} CliOutput;

/* Parses `options` (which may be NULL), --help, --spool and perhaps --json, and leaves the other arguments
 * from argv[1] on. Exits after --help, and with OUTCOME_USAGE on a bad option or count of arguments. Options
 * that take text should be G_OPTION_ARG_FILENAME, which passes bytes whatever the locale. */
void cli_parse(Cli *cli, const GOptionEntry *options, CliOutput output, int min_arguments, int max_arguments);

/* Exits with a message when it cannot. */
Spool *cli_open_spool(const Cli *cli);

/* Reads "2" or "v2". Exits with OUTCOME_USAGE on anything else. */
int cli_parse_version(const char *text);

void cli_print_json(const json_t *value);

/* printf() for anything that holds users' text: see text_printable(). */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints rows (each a GStrv, the first being the headings) in aligned columns. */
void cli_print_table(const GPtrArray *rows);
GPtrArray *cli_table_new(void);
void cli_table_add(GPtrArray *rows, const char *first_cell, ...) G_GNUC_NULL_TERMINATED;

/* Prints a reply for people, or as JSON, and returns the exit status that it calls for. */
Outcome cli_print_reply(const Cli *cli, const Spool *spool, const json_t *reply);
