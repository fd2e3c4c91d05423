/* assay setup: the runtime that is now ready. */
#include <stdio.h>

#include "front/cli/commands.h"

void print_setup(const Call *call, const json_t *runtime)
{
    if (json_flag(call->arguments, "print_python"))
        puts(json_text(runtime, "executable"));
    else
        cli_print("The runtime is ready: %s\n", call->text);
}
