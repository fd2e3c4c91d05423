/* assay setup: builds the Python runtime, or checks the one that is named. */
#include "sandbox/setup.h"

#include <stdio.h>

#include "front/cli/commands.h"
#include "sandbox/runtime.h"

/* NULL unless the user names one. No spool is needed, but one that exists has a say. */
static char *named_python(const Cli *cli)
{
    g_autoptr(Spool) spool = spool_open(cli->spool_dir, NULL);
    g_autoptr(Settings) defaults = settings_new_default();
    return runtime_named_python(spool ? spool->settings : defaults);
}

Outcome command_setup(Cli *cli)
{
    SetupOptions wanted = {0};
    gboolean print_python = FALSE;
    const GOptionEntry options[] = {
        {"upgrade", 0, 0, G_OPTION_ARG_NONE, &wanted.upgrade, "Build it anew, with the newest libraries",
         NULL},
        {"dev", 0, 0, G_OPTION_ARG_NONE, &wanted.dev, "Add what Assay's own tests and checks need", NULL},
        {"print-python", 0, 0, G_OPTION_ARG_NONE, &print_python,
         "Then print only the path of its interpreter", NULL},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_PLAIN, 0, 0);
    g_autofree char *named = named_python(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *runtime = named ? setup_check(named, wanted, &error) : setup_build(wanted, &error);
    if (!runtime)
        return complain_error(error);
    g_autofree char *summary = runtime_summary(runtime);
    if (print_python)
        puts(json_text(runtime, "executable"));
    else
        cli_print("The runtime is ready: %s\n", summary);
    return OUTCOME_OK;
}
