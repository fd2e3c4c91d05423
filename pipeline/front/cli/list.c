/* assay list: the saved analyses. */
#include <string.h>

#include "front/cli/commands.h"

void print_list(const Call *call, G_GNUC_UNUSED const json_t *result)
{
    char *text = call->text;
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "ID", "NAME", "VERSION", "LAST RUN (UTC)", "FINDINGS", "TITLE", NULL);
    for (const char *line; (line = strsep(&text, "\n")) && *line;)
        g_ptr_array_add(rows, g_strsplit(line, "\t", -1));
    if (rows->len > 1)
        cli_print_table(rows);
    else if (json_object_size(call->arguments))
        cli_print("There is no such analysis.\n");
    else
        cli_print("No analysis is saved yet. `assay submit` saves one.\n");
}
