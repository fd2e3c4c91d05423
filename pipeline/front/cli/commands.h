/* The parts of the command line that main.c puts together. */
#pragma once

#include "front/cli/cli.h"
#include "service/operations/operation.h"

/* When the user named no spool, Call.spool_dir is this pointer, so comparing pointers tells that apart from
 * `--spool spool`. */
extern const char DEFAULT_SPOOL[];

/* Fills in the call's arguments, format and spool from argv, whose first item is the command. Exits after
 * --help, and with OUTCOME_USAGE on a bad option or count of arguments. */
void parse_arguments(Call *call, int argc, char **argv);

/* Prints an operation's result for people. */
typedef void Printer(const Call *call, const json_t *result);
Printer print_diff, print_doctor, print_gc, print_grid, print_list, print_log, print_replay, print_revert,
    print_setup, print_show, print_tables, print_verify;

/* Each is the `start` of a command in main.c. */
Outcome start_demo(Call *call);
Outcome start_mcp(Call *call);
Outcome start_serve(Call *call);
Outcome start_slurm_task(Call *call);
