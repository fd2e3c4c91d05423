/* assay show: an analysis, one of its versions, or a job. */
#include "front/cli/show.h"

#include "core/base/text.h"
#include "core/spool/store.h"
#include "front/cli/commands.h"
#include "service/client/analysis.h"
#include "service/client/story.h"

void show_field(const char *label, const char *text)
{
    g_autofree char *line = text && *text ? text_one_line(text, 2000) : NULL;
    if (line)
        cli_print("%s: %s\n", label, line);
}

void show_block(const char *label, const char *text)
{
    g_autofree char *heading = text_one_line(label, 2000);
    g_autoptr(GString) lines = g_string_new(text);
    g_string_replace(lines, "\r\n", "\n", 0);
    g_auto(GStrv) split = g_strsplit(g_strchomp(lines->str), "\n", -1);
    cli_print("\n%s:\n", heading);
    for (char **line = split; *line; line++)
        cli_print("    %s\n", *line);
}

Outcome command_show(Cli *cli)
{
    cli_parse(cli, NULL, CLI_WITH_JSON, 1, 2);
    /* So that a job's folder, as a reply or the shell gives it, names the job. */
    g_autofree char *subject = g_path_get_basename(cli->argv[1]);
    gboolean is_job = spool_is_job_id(subject);
    int version = cli->argc > 2 ? cli_parse_version(cli->argv[2]) : 0;
    if (is_job && version)
        return complain(OUTCOME_USAGE, "%s is a job, and only an analysis has versions", subject);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    if (!is_job && !store_is_id(subject))
        return complain(OUTCOME_REJECT,
                        "\"%s\" is neither an analysis's id (see `assay list`) nor a job's (see `assay log`)",
                        cli->argv[1]);
    g_autoptr(GError) error = NULL;
    json_auto_t *found = is_job    ? story_of_job(spool, subject, &error)
                         : version ? store_read_version(spool, subject, version, &error)
                                   : analysis_describe(spool, subject, &error);
    if (!found)
        return complain_error(error);
    if (cli->json)
        cli_print_json(found);
    else if (is_job)
        show_job(spool, found);
    else
        (version ? show_version : show_analysis)(found);
    return OUTCOME_OK;
}
