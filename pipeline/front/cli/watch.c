/* assay watch: runs the watcher. */
#include "front/cli/commands.h"
#include "service/watcher/watcher.h"

Outcome command_watch(Cli *cli)
{
    /* One more than the cores, which would otherwise idle while jobs wait for the disk. */
    WatcherOptions watcher = {.workers = (int)MIN(g_get_num_processors() + 1, WATCHER_MAX_WORKERS)};
    g_autofree char *prefix = NULL;
    const GOptionEntry options[] = {
        {"once", 0, 0, G_OPTION_ARG_NONE, &watcher.once, "Drain the spool and exit", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &watcher.workers, "Jobs at a time (default: the cores plus one)",
         "N"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &prefix, "Take only requests whose names start with this",
         "PREFIX"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &watcher.quiet, "Log only trouble", NULL},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_PLAIN, 0, 0);
    if (watcher.workers < 1 || watcher.workers > WATCHER_MAX_WORKERS)
        return complain(OUTCOME_USAGE, "-j must be from 1 to %d", WATCHER_MAX_WORKERS);
    watcher.prefix = prefix;
    g_autoptr(Spool) spool = cli_open_spool(cli);
    return watcher_run(spool, &watcher);
}
