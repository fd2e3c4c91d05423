/* assay list: the saved analyses. */
#include <stdio.h>
#include <string.h>

#include "core/spool/catalog.h"
#include "front/cli/commands.h"

static void print_rows(char *text)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "ID", "VERSION", "LAST RUN (UTC)", "FINDINGS", "TITLE", NULL);
    for (const char *line; (line = strsep(&text, "\n")) && *line;)
        g_ptr_array_add(rows, g_strsplit(line, "\t", -1));
    if (rows->len > 1)
        cli_print_table(rows);
    else
        cli_print("No analysis is saved yet. `assay submit` saves one.\n");
}

Outcome command_list(Cli *cli)
{
    cli_parse(cli, NULL, CLI_WITH_JSON, 0, 0);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = (cli->json ? catalog_list_text : catalog_list_rows)(spool, &error);
    if (!text)
        return complain_error(error);
    if (cli->json)
        fputs(text, stdout);
    else
        print_rows(text);
    return OUTCOME_OK;
}
