/* assay: picks the subcommand. */
#include <locale.h>
#include <stdio.h>

#include "core/base/install.h"
#include "core/base/text.h"
#include "core/spool/format.h"
#include "front/cli/commands.h"

typedef struct {
    const char *name, *arguments, *summary;
    Outcome (*run)(Cli *);
} Command;

static const Command COMMANDS[] = {
    {"setup", "", "Build the Python runtime that scripts run in", command_setup},
    {"init", "", "Make a spool for a database", command_init},
    {"doctor", "", "Check the spool, the database, the runtime and the sandbox", command_doctor},
    {"demo", "", "Show Assay at work on a private database", command_demo},
    {"watch", "", "Take requests from the spool as they arrive", command_watch},
    {"submit", "FILE|DIR|-", "Send a recipe, a candidate or a run, and wait for the reply", command_submit},
    {"run", "ID|--all", "Run one saved analysis, or all of them", command_run},
    {"optimize", "ID", "Print the brief for a rewrite, or have the agent command try one", command_optimize},
    {"revert", "ID VERSION", "Save an old version's recipe as a new version", command_revert},
    {"list", "", "List the saved analyses", command_list},
    {"show", "ID [VERSION] | JOB", "Describe an analysis or one version, or tell a job's story",
     command_show},
    {"tables", "ID", "List the tables that an analysis could run on, and why the others cannot",
     command_tables},
    {"log", "[ID]", "List finished jobs, newest first", command_log},
    {"diff", "ID [VERSION [VERSION]] | JOB JOB", "Compare two versions, or the facts of two runs",
     command_diff},
    {"verify", "", "Check that history is as it was written", command_verify},
    {"replay", "JOB", "Rerun a job from its stored inputs, and say whether its verdict holds",
     command_replay},
    {"gc", "", "Free the bulky artifacts of old jobs", command_gc},
    {"serve", "", "Serve the Analyses page on this machine", command_serve},
    {"mcp", "", "Serve an agent's tools over standard input and output", command_mcp},
    {"slurm-task", "BATCH", "Do one array task's share of a batch (`run --all --slurm` starts it)",
     command_slurm_task},
};

static Outcome usage(FILE *stream, Outcome outcome)
{
    fputs("Usage: assay [--spool DIR] COMMAND [ARGUMENTS]\n\n"
          "Assay keeps data analyses as versioned recipes, reruns them, and checks their rewrites.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-11s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\nThe spool is --spool DIR, else $ASSAY_SPOOL, else ./spool.\n"
          "`assay COMMAND --help` describes a command, and `assay --version` this build.\n",
          stream);
    return outcome;
}

static Outcome dispatch(Cli *cli)
{
    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        names[i] = COMMANDS[i].name;
        if (!g_str_equal(cli->argv[0], names[i]))
            continue;
        cli->name = names[i];
        cli->arguments = COMMANDS[i].arguments;
        cli->summary = COMMANDS[i].summary;
        return COMMANDS[i].run(cli);
    }
    if (cli->argv[0][0] == '-')
        return complain(OUTCOME_USAGE, "only --spool goes before the command, not %s. See `assay --help`",
                        cli->argv[0]);
    return complain(OUTCOME_USAGE, "there is no command \"%s\"; the nearest is \"%s\". See `assay --help`",
                    cli->argv[0], text_nearest(cli->argv[0], names));
}

int main(int argc, char **argv)
{
    /* Assay reads and writes UTF-8, whatever the locale says. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_set_prgname("assay");
    const char *spool = g_getenv("ASSAY_SPOOL");
    int next = 1;
    if (next + 1 < argc && g_str_equal(argv[next], "--spool")) {
        spool = argv[next + 1];
        next += 2;
    } else if (next < argc && g_str_has_prefix(argv[next], "--spool=")) {
        spool = argv[next++] + sizeof "--spool";
    }
    if (next == argc || g_str_equal(argv[next], "--spool"))
        return usage(stderr, OUTCOME_USAGE);
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[next]))
        return next + 1 < argc && argv[next + 1][0] != '-'
                   ? dispatch(&(Cli){.argc = 2, .argv = (char *[]){argv[next + 1], "--help", NULL}})
                   : usage(stdout, OUTCOME_OK);
    if (g_str_equal(argv[next], "--version")) {
        printf("assay %s (spool format %d)\n", install_version(), SPOOL_FORMAT);
        return OUTCOME_OK;
    }

    gboolean named = spool && *spool;
    Cli cli = {
        .spool_dir = named ? spool : "spool", .spool_named = named, .argc = argc - next, .argv = argv + next};
    Outcome outcome = dispatch(&cli);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(OUTCOME_RETRY, "cannot write to standard output");
    return (int)outcome;
}
