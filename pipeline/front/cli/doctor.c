/* assay doctor: checks all that a job depends on, and gives the cure for what fails. */
#include "core/base/progress.h"
#include "front/cli/commands.h"
#include "service/doctor/checks.h"

static void print_indented(const char *lead, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        cli_print("%-19s%s\n", line == lines ? lead : "", *line);
}

static void print_checks(const json_t *checks)
{
    size_t i;
    json_t *check;
    json_array_foreach (checks, i, check) {
        g_autofree char *lead =
            g_strdup_printf("%-9s%s", json_text(check, "status"), json_text(check, "name"));
        print_indented(lead, json_text(check, "message"));
        print_indented("         hint:", json_text_or(check, "hint", ""));
    }
}

Outcome command_doctor(Cli *cli)
{
    cli_parse(cli, NULL, CLI_WITH_JSON, 0, 0);
    json_auto_t *checks = json_array();
    g_autoptr(Spool) spool = check_spool(checks, cli->spool_dir);
    progress_show("Checking the database");
    check_database(checks, spool);
    progress_show("Checking the sandbox");
    g_autoptr(Settings) defaults = settings_new_default();
    check_sandbox(checks, spool ? spool->settings : defaults);

    json_auto_t *report = json_pack("{sb sO}", "ok", checks_passed(checks), "checks", checks);
    if (cli->json)
        cli_print_json(report);
    else
        print_checks(checks);
    return checks_passed(checks) ? OUTCOME_OK : OUTCOME_REJECT;
}
