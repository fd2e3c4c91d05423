/* assay list: the saved analyses. */
#include <stdio.h>

#include "cli/commands.h"
#include "spool/catalog.h"

static char *describe_last_run(const json_t *summary)
{
    const char *time = json_text_or(json_object_get(summary, "last_run"), "time", "");
    if (!*time)
        return g_strdup("never");
    return g_strdelimit(g_strdup_printf("%.16s %s", time, json_flag(summary, "stale") ? "failed" : "ok"), "T",
                        ' ');
}

static char *describe_findings(const json_t *summary)
{
    GString *kinds = g_string_new(NULL);
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (!strstr(kinds->str, json_text_or(finding, "kind", "")))
            g_string_append_printf(kinds, "%s%s", kinds->len ? "," : "", json_text(finding, "kind"));
    return g_string_free(kinds->len ? kinds : g_string_append(kinds, "-"), FALSE);
}

static void print_summaries(const json_t *summaries)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "ID", "VERSION", "LAST RUN (UTC)", "FINDINGS", "TITLE", NULL);
    size_t i;
    json_t *summary;
    json_array_foreach (summaries, i, summary) {
        g_autofree char *version = g_strdup_printf("v%d", (int)json_count(summary, "version"));
        g_autofree char *last_run = describe_last_run(summary), *findings = describe_findings(summary);
        cli_table_add(rows, json_text(summary, "id"), version, last_run, findings,
                      json_text_or(summary, "title", ""), NULL);
    }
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
    g_autofree char *text = cli->json ? catalog_list_text(spool, &error) : NULL;
    json_auto_t *summaries = cli->json ? NULL : catalog_list(spool, &error);
    if (error)
        return complain_error(error);
    if (text)
        fputs(text, stdout);
    else
        print_summaries(summaries);
    return OUTCOME_OK;
}
