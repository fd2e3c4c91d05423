/* assay slurm-task: checks one array task's share of a batch, on a warm sandbox of its own. */
#include "front/cli/commands.h"
#include "service/nightly/lending.h"
#include "service/watcher/watcher.h"

static gboolean read_variable(const char *name, guint64 least, guint64 most, guint64 *number)
{
    const char *text = g_getenv(name);
    return text && g_ascii_string_to_unsigned(text, 10, least, most, number, NULL);
}

Outcome command_slurm_task(Cli *cli)
{
    cli_parse(cli, NULL, CLI_PLAIN, 1, 1);
    guint64 task, cores = 1;
    if (!read_variable("SLURM_ARRAY_TASK_ID", 0, G_MAXINT, &task))
        return complain(OUTCOME_USAGE,
                        "SLURM_ARRAY_TASK_ID is not set. `assay run --all --slurm` starts this");
    read_variable("SLURM_CPUS_ON_NODE", 1, WATCHER_MAX_WORKERS, &cores);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) share = lending_share(spool, cli->argv[1], (guint)task, &error);
    if (!share)
        return complain_error(error);
    return watcher_run(spool, &(WatcherOptions){.workers = (int)cores, .once = TRUE, .lent = share});
}
