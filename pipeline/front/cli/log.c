/* assay log: finished jobs, newest first. */
#include "service/client/log.h"
#include "core/spool/store.h"
#include "front/cli/commands.h"
#include "front/cli/entries.h"

enum {
    DEFAULT_LIMIT = 50
};

static Outcome print_page(const Cli *cli, const LogFilter *filter)
{
    if (filter->limit < 0 || filter->before < 0)
        return complain(OUTCOME_USAGE, "--limit and --before cannot be negative");
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *page = log_page(spool, filter, &error);
    if (!page)
        return complain_error(error);
    const json_t *jobs = json_object_get(page, "jobs");
    if (json_array_size(jobs) == 0 && filter->analysis && store_current_version(spool, filter->analysis) == 0)
        return complain(OUTCOME_REJECT, "there is no analysis \"%s\"", filter->analysis);
    if (cli->json)
        cli_print_json(jobs);
    else if (json_array_size(jobs) > 0)
        entries_print(jobs);
    else
        cli_print("No finished job matches.\n");
    if (json_count(page, "next") && !cli->json)
        cli_print("There are older ones: add --before %" G_GINT64_FORMAT ", or --limit 0 for all.\n",
                  json_count(page, "next"));
    return OUTCOME_OK;
}

Outcome command_log(Cli *cli)
{
    g_autofree char *status = NULL, *stage = NULL, *kind = NULL, *since = NULL, *until = NULL;
    gint64 before = 0, limit = G_MININT64;
    const GOptionEntry options[] = {
        {"status", 0, 0, G_OPTION_ARG_FILENAME, &status, "saved, validated, ran, rejected, error or pruned",
         "STATUS"},
        {"stage", 0, 0, G_OPTION_ARG_FILENAME, &stage, "Only jobs that this stage stopped", "STAGE"},
        {"kind", 0, 0, G_OPTION_ARG_FILENAME, &kind, "recipe, candidate, run or gc", "KIND"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &since, "From this date (UTC) or ISO 8601 time on", "DATE"},
        {"until", 0, 0, G_OPTION_ARG_FILENAME, &until, "Up to and including this date or time", "DATE"},
        {"limit", 'n', 0, G_OPTION_ARG_INT64, &limit,
         "At most N jobs; 0 is all (default: 50, with --json all)", "N"},
        {"before", 0, 0, G_OPTION_ARG_INT64, &before, "Only ledger lines before this one", "SEQ"},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 0, 1);
    /* A program that reads the array could not tell that it was cut short. */
    if (limit == G_MININT64)
        limit = cli->json ? 0 : DEFAULT_LIMIT;
    return print_page(cli, &(LogFilter){.analysis = cli->argc > 1 ? cli->argv[1] : NULL,
                                        .status = status,
                                        .stage = stage,
                                        .kind = kind,
                                        .since = since,
                                        .until = until,
                                        .before = before,
                                        .limit = limit});
}
