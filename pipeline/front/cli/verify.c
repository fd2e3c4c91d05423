/* assay verify: checks that history is as it was written. */
#include <string.h>

#include "core/base/digest.h"
#include "core/base/text.h"
#include "front/cli/commands.h"
#include "service/audit/problem.h"
#include "service/audit/verify.h"

static char *parse_head(const char *text)
{
    char *head = g_strstrip(g_ascii_strdown(text_without_bom(text), -1));
    if (strlen(head) != DIGEST_LENGTH || strspn(head, "0123456789abcdef") != DIGEST_LENGTH)
        die(OUTCOME_USAGE, "--head takes the 64 hex digits that `assay verify` printed, not \"%s\"", text);
    return head;
}

static void print_report(const json_t *report, gboolean head_given)
{
    const json_t *problems = json_object_get(report, "problems");
    g_autofree char *listed = problems_text(problems);
    g_autofree char *count = text_amount((gint64)json_array_size(problems), "problem");
    g_autofree char *jobs = text_amount(json_count(report, "jobs"), "job");
    g_autofree char *files = text_amount(json_count(report, "files"), "file");
    g_autofree char *versions = text_amount(json_count(report, "versions"), "version");
    g_autofree char *pruned = text_amount(json_count(report, "pruned"), "file");
    if (json_flag(report, "ok"))
        cli_print("VERIFIED: %s, %s and %s are as they were written\n", jobs, files, versions);
    else
        cli_print("%sNOT VERIFIED: %s in %s, %s and %s\n", listed, count, jobs, files, versions);
    if (json_count(report, "pruned") > 0)
        cli_print("pruned: %s, freed and recorded by `assay gc`\n", pruned);
    if (json_object_get(report, "kept_head_seq"))
        cli_print("kept head: it is line %" G_GINT64_FORMAT " of the ledger\n",
                  json_count(report, "kept_head_seq"));
    cli_print("head: %s\n", json_text(report, "head"));
    if (!head_given && json_flag(report, "ok"))
        cli_print("Keep the head somewhere else, and give it to --head next time.\n"
                  "That is the only way to notice a ledger whose tail was cut or rewritten.\n");
}

Outcome command_verify(Cli *cli)
{
    g_autofree char *given = NULL;
    const GOptionEntry options[] = {
        {"head", 0, 0, G_OPTION_ARG_FILENAME, &given,
         "Check a head kept elsewhere: the only way to notice a cut or rewritten tail", "SHA256"},
        G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 0, 0);
    g_autofree char *head = given ? parse_head(given) : NULL;
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *report = verify_spool(spool, head, &error);
    if (!report)
        return complain_error(error);
    if (cli->json)
        cli_print_json(report);
    else
        print_report(report, head != NULL);
    return json_flag(report, "ok") ? OUTCOME_OK : OUTCOME_REJECT;
}
