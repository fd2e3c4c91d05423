/* assay doctor: checks all that a job depends on, and gives the cure for what fails. */
#include "front/cli/commands.h"

static void print_indented(const char *lead, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        cli_print("%-19s%s\n", line == lines ? lead : "", *line);
}

void print_doctor(G_GNUC_UNUSED const Call *call, const json_t *report)
{
    size_t i;
    json_t *check;
    json_array_foreach (json_object_get(report, "checks"), i, check) {
        g_autofree char *lead =
            g_strdup_printf("%-9s%s", json_text(check, "status"), json_text(check, "name"));
        print_indented(lead, json_text(check, "message"));
        print_indented("         hint:", json_text_or(check, "hint", ""));
    }
}
