/* assay gc: frees the bulky artifacts of old jobs. */
#include "core/base/text.h"
#include "front/cli/commands.h"
#include "service/audit/problem.h"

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

void print_gc(G_GNUC_UNUSED const Call *call, const json_t *report)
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
