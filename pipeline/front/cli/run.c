/* assay run: runs one saved analysis, or all of them. */
#include <string.h>

#include "front/cli/commands.h"
#include "service/client/client.h"
#include "service/nightly/nightly.h"
#include "service/nightly/report.h"
#include "service/watcher/watcher.h"

typedef struct {
    char **tables;
    char *version;
    gboolean all;
    NightlyOptions batch;
} RunOptions;

static void run_options_clear(RunOptions *options)
{
    g_strfreev(options->tables);
    g_free(options->version);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

/* The first "=" that is not inside a quoted name, or NULL. */
static const char *find_equals(const char *swap)
{
    for (gboolean quoted = FALSE; *swap; swap++) {
        quoted ^= *swap == '"';
        if (*swap == '=' && !quoted)
            return swap;
    }
    return NULL;
}

static json_t *parse_tables(char **swaps)
{
    json_t *tables = json_object();
    for (; *swaps; swaps++) {
        const char *swap = *swaps, *equals = find_equals(swap);
        if (!equals || equals == swap || !equals[1] || !g_utf8_validate(swap, -1, NULL))
            die(OUTCOME_USAGE, "--table takes OLD=NEW, as in --table videos=videos_ca, not \"%s\"", swap);
        g_autofree char *old = g_strndup(swap, (gsize)(equals - swap));
        if (json_object_get(tables, old))
            die(OUTCOME_USAGE, "--table names \"%s\" twice", old);
        json_put_text(tables, old, equals + 1);
    }
    return tables;
}

static Outcome run_one(const Cli *cli, const RunOptions *options)
{
    json_auto_t *request =
        json_pack("{so so* so*}", "analysis", json_from_text(cli->argv[1]), "version",
                  options->version ? json_integer(cli_parse_version(options->version)) : NULL, "tables",
                  options->tables ? parse_tables(options->tables) : NULL);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *reply = client_ask(spool, request, &error);
    return reply ? cli_print_reply(cli, spool, reply) : complain_error(error);
}

static Outcome run_all(const Cli *cli, const RunOptions *options)
{
    if (cli->argc > 1 || options->tables || options->version)
        return complain(OUTCOME_USAGE, "--all runs the current version of every analysis on its own tables, "
                                       "so it takes no ID, --table or --version");
    if (options->batch.workers < 0 || options->batch.workers > WATCHER_MAX_WORKERS)
        return complain(OUTCOME_USAGE, "-j must be from 1 to %d", WATCHER_MAX_WORKERS);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *report = nightly_run(spool, &options->batch, &error);
    if (!report)
        return complain_error(error);
    g_autofree char *text = cli->json ? NULL : report_text(spool, report);
    if (text)
        cli_print("%s", text);
    else
        cli_print_json(report);
    return report_all_ran(report) ? OUTCOME_OK : OUTCOME_REJECT;
}

Outcome command_run(Cli *cli)
{
    g_auto(RunOptions) run = {0};
    const GOptionEntry options[] = {
        {"table", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &run.tables,
         "Read table NEW where the SQL names OLD; may be repeated", "OLD=NEW"},
        {"version", 0, 0, G_OPTION_ARG_FILENAME, &run.version, "Run this version (default: the current one)",
         "N"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &run.all, "Run every analysis, or resume an interrupted batch",
         NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &run.batch.workers,
         "With --all and no watcher: runs at a time (default: the cores plus one)", "N"},
        {"slurm", 0, 0, G_OPTION_ARG_NONE, &run.batch.slurm,
         "With --all: spread the runs over a Slurm job array", NULL},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 0, 1);
    if (run.all)
        return run_all(cli, &run);
    if (run.batch.slurm || run.batch.workers)
        return complain(OUTCOME_USAGE, "--slurm and --jobs go with --all");
    if (cli->argc < 2)
        return complain(OUTCOME_USAGE, "name an analysis (`assay list` shows them), or give --all");
    return run_one(cli, &run);
}
