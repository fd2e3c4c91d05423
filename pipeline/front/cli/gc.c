/* assay gc: frees the bulky artifacts of old jobs. */
#include "core/base/progress.h"
#include "core/base/text.h"
#include "front/cli/commands.h"
#include "service/audit/problem.h"
#include "service/audit/prune.h"

enum {
    MAX_DAYS = 1000 * 1000
};

static void print_jobs(const json_t *jobs)
{
    size_t i;
    json_t *job;
    json_array_foreach (jobs, i, job) {
        g_autofree char *files = text_amount(json_count(job, "files"), "file");
        g_autofree char *size = g_format_size((guint64)json_count(job, "bytes"));
        cli_print("%s  %s, %s\n", json_text(job, "job"), files, size);
    }
}

static void print_report(const json_t *report)
{
    const json_t *freed = json_object_get(report, "freed");
    gboolean dry_run = json_flag(report, "dry_run");
    g_autofree char *size = g_format_size((guint64)json_count(freed, "bytes"));
    g_autofree char *files = text_amount(json_count(freed, "files"), "file");
    g_autofree char *jobs = text_amount(json_count(freed, "jobs"), "job");
    g_autofree char *days = text_amount(json_count(report, "keep_days"), "day");
    g_autofree char *problems = problems_text(json_object_get(report, "problems"));
    if (dry_run)
        print_jobs(json_object_get(report, "jobs"));
    if (json_count(freed, "files") == 0)
        cli_print("There is nothing to free in jobs older than %s.\n", days);
    else
        cli_print("%s %s: %s of %s older than %s.\n", dry_run ? "Would free" : "Freed", size, files, jobs,
                  days);
    if (json_text(report, "job"))
        cli_print("Job %s records them in the ledger.\n", json_text(report, "job"));
    if (*problems)
        cli_print("These jobs are not as they were written, and are left whole:\n%s", problems);
}

Outcome command_gc(Cli *cli)
{
    gboolean dry_run = FALSE;
    g_autofree char *days = NULL;
    const GOptionEntry options[] = {{"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run,
                                     "List what would be freed, and change nothing", NULL},
                                    {"keep-days", 0, 0, G_OPTION_ARG_FILENAME, &days,
                                     "Leave the jobs of the last N days whole (default: history.keep_days)",
                                     "N"},
                                    G_OPTION_ENTRY_NULL};
    cli_parse(cli, options, CLI_WITH_JSON, 0, 0);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    gint64 keep_days = spool->settings->history.keep_days;
    if (days && !g_ascii_string_to_signed(days, 10, 0, MAX_DAYS, &keep_days, NULL))
        return complain(OUTCOME_USAGE, "--keep-days takes a number from 0 to %d, not \"%s\"", MAX_DAYS, days);
    g_autoptr(GError) error = NULL;
    json_auto_t *report = prune_history(spool, keep_days, dry_run, &error);
    progress_clear();
    if (!report)
        return complain_error(error);
    if (cli->json)
        cli_print_json(report);
    else
        print_report(report);
    return json_array_size(json_object_get(report, "problems")) > 0 ? OUTCOME_REJECT : OUTCOME_OK;
}
