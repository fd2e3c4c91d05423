/* assay: the command line.
 *
 * Reads   its arguments, and ASSAY_SPOOL.
 * Does    the operation that the command names (see service/operations/operations.def), or starts another
 *         door: the pages, MCP or the demo.
 * Writes  the result on standard output, as text, JSON or CSV, and errors and progress on standard error.
 * Exits   0 when done, 1 when rejected or a check failed, 2 on bad usage, 70 on Assay's own fault, and 75
 * when the same command may pass later. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/base/progress.h"
#include "core/base/text.h"
#include "core/spool/format.h"
#include "front/cli/commands.h"
#include "service/operations/sections.h"

const char DEFAULT_SPOOL[] = "spool";

/* Code that a command has beyond its operation. `print` replaces the general way of printing a result as
 * text. `start` runs before the operation, and is the whole command if the operation has no function. */
typedef struct {
    const char *name;
    Printer *print;
    Outcome (*start)(Call *call);
} CommandHooks;

static const CommandHooks HOOKS[] = {
    {"diff", print_diff, NULL},
    {"doctor", print_doctor, NULL},
    {"gc", print_gc, NULL},
    {"grid", print_grid, NULL},
    {"list", print_list, NULL},
    {"log", print_log, NULL},
    {"replay", print_replay, NULL},
    {"revert", print_revert, NULL},
    {"setup", print_setup, NULL},
    {"show", print_show, NULL},
    {"tables", print_tables, NULL},
    {"verify", print_verify, NULL},
    {"demo", NULL, start_demo},
    {"mcp", NULL, start_mcp},
    {"serve", NULL, start_serve},
    {"slurm-task", NULL, start_slurm_task},
    {NULL, NULL, NULL},
};

static Outcome usage(FILE *stream, Outcome outcome)
{
    fputs("Usage: assay [--spool DIR] COMMAND [ARGUMENTS]\n\n"
          "Assay keeps data analyses as versioned recipes, reruns them, and checks their rewrites.\n\n"
          "Commands:\n",
          stream);
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (operation->doors & DOOR_SHELL)
            fprintf(stream, "  %-11s %s\n", operation->name, operation->summary);
    fputs("\nThe spool is --spool DIR, else $ASSAY_SPOOL, else ./spool.\n"
          "`assay COMMAND --help` describes a command, and `assay --version` this build.\n",
          stream);
    return outcome;
}

static void print_result(const Call *call, const json_t *result, Printer *print)
{
    const Operation *operation = call->operation;
    if (call->format == FORMAT_CSV) {
        g_autoptr(GString) csv = sections_csv(json_object_get(result, operation->csv));
        /* A file gets the text as it is, and a terminal gets no control characters. */
        gboolean on_terminal = isatty(STDOUT_FILENO);
        if (on_terminal)
            g_string_replace(csv, "\r\n", "\n", 0);
        g_autofree char *printable = on_terminal ? text_printable(csv->str) : NULL;
        fputs(on_terminal ? printable : csv->str, stdout);
    } else if (call->format == FORMAT_JSON && !json_is_null(result)) {
        cli_print_json(operation->list ? json_object_get(result, operation->list) : result);
    } else if (call->format == FORMAT_TEXT && print) {
        print(call, result);
    } else if (call->text) {
        fputs(call->text, stdout);
    } else {
        json_auto_t *sections = sections_of(result);
        cli_print_sections(sections);
    }
}

static Outcome run_command(const Operation *operation, const char *spool_dir, int argc, char **argv)
{
    g_autoptr(Call) call = call_new(operation, DOOR_SHELL, spool_dir);
    parse_arguments(call, argc, argv);
    const CommandHooks *hooks = HOOKS;
    while (hooks->name && !g_str_equal(hooks->name, operation->name))
        hooks++;
    Outcome started = hooks->start ? hooks->start(call) : OUTCOME_OK;
    if (started != OUTCOME_OK || !operation->run)
        return started;
    g_autoptr(GError) error = NULL;
    interrupt_enable();
    json_auto_t *result = call_run(call, &error);
    progress_clear();
    if (!result)
        return complain_error(error);
    print_result(call, result, hooks->print);
    /* After Ctrl-C, end by SIGINT rather than with an exit status, so that a shell script that called us
     * stops too. */
    if (interrupt_happened() && fflush(stdout) == 0)
        raise(SIGINT);
    return call->outcome;
}

static Outcome dispatch(const char *spool_dir, int argc, char **argv)
{
    const Operation *named = operation_named(argv[0]);
    if (named && named->doors & DOOR_SHELL)
        return run_command(named, spool_dir, argc, argv);
    if (argv[0][0] == '-')
        return complain(OUTCOME_USAGE, "only --spool goes before the command, not %s. See `assay --help`",
                        argv[0]);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(32, NULL, TRUE);
    for (const Operation *operation = OPERATIONS; operation->name; operation++)
        if (operation->doors & DOOR_SHELL)
            g_ptr_array_add(names, (char *)operation->name);
    return complain(OUTCOME_USAGE, "there is no command \"%s\"; the nearest is \"%s\". See `assay --help`",
                    argv[0], text_nearest(argv[0], (const char *const *)names->pdata));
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
                   ? dispatch(DEFAULT_SPOOL, 2, (char *[]){argv[next + 1], "--help", NULL})
                   : usage(stdout, OUTCOME_OK);
    if (g_str_equal(argv[next], "--version")) {
        printf("assay %s (spool format %d)\n", install_version(), SPOOL_FORMAT);
        return OUTCOME_OK;
    }

    Outcome outcome = dispatch(spool && *spool ? spool : DEFAULT_SPOOL, argc - next, argv + next);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(OUTCOME_RETRY, "cannot write to standard output");
    return (int)outcome;
}
