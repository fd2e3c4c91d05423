/* assay log: finished jobs, newest first. */
#include "front/cli/commands.h"
#include "front/cli/entries.h"

void print_log(G_GNUC_UNUSED const Call *call, const json_t *page)
{
    const json_t *jobs = json_object_get(page, "jobs");
    if (json_array_size(jobs) > 0)
        entries_print(jobs);
    else
        cli_print("No finished job matches.\n");
    if (json_count(page, "next"))
        cli_print("There are older ones: add --before %" G_GINT64_FORMAT ", or --limit 0 for all.\n",
                  json_count(page, "next"));
}
