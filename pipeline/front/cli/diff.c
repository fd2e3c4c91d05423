/* assay diff: two versions of an analysis, or the facts of two runs. */
#include "service/client/diff.h"
#include "core/base/text.h"
#include "front/cli/commands.h"
#include "service/audit/runs.h"

static void print_versions(const json_t *diff)
{
    int from = (int)json_count(diff, "from"), to = (int)json_count(diff, "to");
    const json_t *changes = json_object_get(diff, "changes");
    size_t i;
    json_t *change;
    json_array_foreach (changes, i, change) {
        const char *filename = json_text(change, "filename");
        g_autofree char *name = text_one_line(filename ? filename : json_text(change, "part"), 300);
        const char *folder = filename ? "sql/" : "";
        cli_print("--- v%d/%s%s\n+++ v%d/%s%s\n%s", from, folder, name, to, folder, name,
                  json_text(change, "diff"));
    }
    if (json_array_size(changes) == 0)
        cli_print("v%d and v%d have the same recipe.\n", from, to);
}

static void print_facts(const json_t *diff)
{
    const json_t *changes = json_object_get(diff, "changes"), *facts = json_object_get(diff, "facts");
    g_autofree char *count = text_amount((gint64)json_array_size(changes), "change");
    g_autofree char *before = text_amount(json_integer_value(json_array_get(facts, 0)), "fact");
    g_autofree char *after = text_amount(json_integer_value(json_array_get(facts, 1)), "fact");
    cli_print("%s from job %s (%s) to job %s (%s)\n", count, json_text(diff, "from"), before,
              json_text(diff, "to"), after);
    size_t i;
    json_t *change;
    json_array_foreach (changes, i, change)
        cli_print("  %s\n", json_text(change, "text"));
}

static json_t *diff_jobs(const Cli *cli, const Spool *spool, const char *from, GError **error)
{
    g_autofree char *to = cli->argc == 3 ? g_path_get_basename(cli->argv[2]) : NULL;
    if (spool_is_job_id(to))
        return runs_diff(spool, from, to, error);
    g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                "a job is compared with one other job: assay diff JOB JOB");
    return NULL;
}

Outcome command_diff(Cli *cli)
{
    cli_parse(cli, NULL, CLI_WITH_JSON, 1, 3);
    g_autofree char *subject = g_path_get_basename(cli->argv[1]);
    gboolean of_jobs = spool_is_job_id(subject);
    int from = !of_jobs && cli->argc > 2 ? cli_parse_version(cli->argv[2]) : 0;
    int to = !of_jobs && cli->argc > 3 ? cli_parse_version(cli->argv[3]) : 0;
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    json_auto_t *diff =
        of_jobs ? diff_jobs(cli, spool, subject, &error) : diff_versions(spool, subject, from, to, &error);
    if (!diff)
        return complain_error(error);
    (cli->json ? cli_print_json : of_jobs ? print_facts : print_versions)(diff);
    return OUTCOME_OK;
}
