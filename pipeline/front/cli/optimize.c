/* assay optimize: prints the brief for a rewrite, or has the agent command try one. */
#include <stdio.h>

#include "core/base/progress.h"
#include "front/cli/commands.h"
#include "service/client/client.h"
#include "service/optimize/brief.h"
#include "service/optimize/optimize.h"

static void print_attempt(json_t *attempt, gpointer data)
{
    const Cli *cli = data;
    if (!cli->json) {
        cli_print("Try %d:\n%s\n\n", (int)json_count(attempt, "number"), json_text(attempt, "text"));
        fflush(stdout);
    }
    progress_show("Waiting for the agent's next candidate");
}

static Outcome run_agent(Cli *cli, const Spool *spool, const json_t *brief, const char *command)
{
    g_autoptr(GError) error = NULL;
    progress_show("Waiting for the agent's candidate");
    g_autoptr(json_t) result = optimize_loop(spool, brief, command, print_attempt, cli, &error);
    progress_clear();
    if (!result)
        return complain_error(error);
    if (cli->json)
        cli_print_json(result);
    else
        cli_print("%s\n", json_text(result, "message"));
    const json_t *attempts = json_object_get(result, "attempts");
    const json_t *reply = json_object_get(json_array_get(attempts, json_array_size(attempts) - 1), "reply");
    return reply ? client_reply_outcome(reply) : OUTCOME_REJECT;
}

Outcome command_optimize(Cli *cli)
{
    g_autofree char *agent = NULL;
    g_autofree char *finding = NULL;
    gboolean brief_only = FALSE;
    const GOptionEntry options[] = {
        {"agent", 0, 0, G_OPTION_ARG_FILENAME, &agent,
         "A shell command that reads the brief and prints a candidate (default: [agent] command)", "COMMAND"},
        {"brief", 0, 0, G_OPTION_ARG_NONE, &brief_only, "Only print the brief, even with an agent set", NULL},
        {"finding", 0, 0, G_OPTION_ARG_FILENAME, &finding,
         "The open finding to answer (default: the latest data_movement)", "KIND|JOB"},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 1, 1);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) brief = brief_new(spool, cli->argv[1], finding, &error);
    if (!brief)
        return complain_error(error);

    const char *command = agent ? agent : spool->settings->agent.command;
    if (*command && !brief_only)
        return run_agent(cli, spool, brief, command);
    if (cli->json)
        cli_print_json(brief);
    else
        cli_print("%s", json_text(brief, "text"));
    return OUTCOME_OK;
}
