/* assay show: an analysis, one of its versions, or a job. */
#include "front/cli/show.h"

#include "core/base/text.h"
#include "front/cli/commands.h"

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

void print_show(const Call *call, const json_t *found)
{
    if (json_text(found, "job"))
        show_job(found, call->text);
    else
        (json_object_get(call->arguments, "version") ? show_version : show_analysis)(found);
}
