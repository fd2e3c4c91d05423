/* assay verify: checks that history is as it was written. */
#include "core/base/text.h"
#include "front/cli/commands.h"
#include "service/audit/problem.h"

void print_verify(const Call *call, const json_t *report)
{
    const json_t *problems = json_object_get(report, "problems");
    g_autofree char *listed = problems_text(problems);
    g_autofree char *count = text_amount((gint64)json_array_size(problems), "problem");
    g_autofree char *jobs = text_amount(json_count(report, "jobs"), "job");
    g_autofree char *files = text_amount(json_count(report, "files"), "file");
    g_autofree char *versions = text_amount(json_count(report, "versions"), "version");
    g_autofree char *pruned = text_amount(json_count(report, "pruned"), "file");
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(report, "mended"), i, item)
        cli_print("%s: %s\n", json_text(item, "action"), json_text(item, "path"));
    json_array_foreach (json_object_get(report, "repairs"), i, item)
        cli_print("repaired: job %s records what was found and done\n", json_string_value(item));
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
    if (!json_text(call->arguments, "head") && json_flag(report, "ok"))
        cli_print("Keep the head somewhere else, and give it to --head next time.\n"
                  "That is the only way to notice a ledger whose tail was cut or rewritten.\n");
}
