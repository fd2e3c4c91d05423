/* assay revert: the reply, and where to see what it changed. */
#include "front/cli/commands.h"

void print_revert(const Call *call, const json_t *reply)
{
    cli_print("%s", call->text);
    if (g_strcmp0(json_text(reply, "status"), "saved") == 0)
        cli_print("`assay diff %s` shows what changed.\n", json_text(call->arguments, "analysis"));
}
