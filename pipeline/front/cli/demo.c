/* assay demo: hands over to the demo's script, which uses Assay as a person at a shell would. */
#include <errno.h>
#include <unistd.h>

#include "core/base/install.h"
#include "front/cli/commands.h"

Outcome command_demo(Cli *cli)
{
    gboolean keep = FALSE;
    const GOptionEntry options[] = {{"keep", 0, 0, G_OPTION_ARG_NONE, &keep,
                                     "Hold the database, the watcher and the pages up until Ctrl-C", NULL},
                                    G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_PLAIN, 0, 0);
    g_autofree char *script = install_data("pipeline/front/demo/demo.sh"), *recipes = install_data("recipes");
    g_autofree char *assay = install_command();
    g_autofree char *spool = g_canonicalize_filename(cli->spool_named ? cli->spool_dir : "demo-spool", NULL);
    execlp("bash", "bash", script, assay, recipes, spool, keep ? "keep" : "", NULL);
    return complain(OUTCOME_FAULT, "cannot start bash: %s", g_strerror(errno));
}
