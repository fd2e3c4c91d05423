/* assay demo: replaces this process with the demo's script, which runs Assay's commands as a user would. */
#include <errno.h>
#include <unistd.h>

#include "core/base/install.h"
#include "front/cli/commands.h"

Outcome start_demo(Call *call)
{
    g_autofree char *script = install_data("pipeline/front/demo/demo.sh"), *recipes = install_data("recipes");
    g_autofree char *assay = install_command();
    g_autofree char *spool =
        g_canonicalize_filename(call->spool_dir != DEFAULT_SPOOL ? call->spool_dir : "demo-spool", NULL);
    execlp("bash", "bash", script, assay, recipes, spool, json_flag(call->arguments, "keep") ? "keep" : "",
           NULL);
    return complain(OUTCOME_FAULT, "cannot start bash: %s", g_strerror(errno));
}
