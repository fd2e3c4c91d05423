#include "front/cli/cli.h"

#include <stdio.h>
#include <string.h>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "service/client/client.h"

/* GLib reads "-j 4" but not "-j4", so the latter becomes "--jobs=4". */
static void spell_out_number(char **argument, const GOptionEntry *options)
{
    if ((*argument)[0] != '-' || !g_ascii_isalpha((*argument)[1]) || !g_ascii_isdigit((*argument)[2]))
        return;
    for (; options->long_name; options++) {
        if (options->short_name != (*argument)[1] || options->arg == G_OPTION_ARG_NONE)
            continue;
        g_autofree char *spelled = g_strdup_printf("--%s=%s", options->long_name, *argument + 2);
        *argument = (char *)g_intern_string(spelled);
        return;
    }
}

void cli_parse(Cli *cli, const GOptionEntry *options, CliOutput output, int min_arguments, int max_arguments)
{
    static char *spool_dir;
    const GOptionEntry spool_option[] = {{"spool", 0, 0, G_OPTION_ARG_FILENAME, &spool_dir,
                                          "The spool (default: $ASSAY_SPOOL, else ./spool)", "DIR"},
                                         G_OPTION_ENTRY_NULL};
    const GOptionEntry json_option[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, "Print JSON", NULL},
                                        G_OPTION_ENTRY_NULL};
    g_autofree char *program = g_strconcat("assay ", cli->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(cli->arguments);
    g_option_context_set_summary(context, cli->summary);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    if (output == CLI_WITH_JSON)
        g_option_context_add_main_entries(context, json_option, NULL);
    g_option_context_add_main_entries(context, spool_option, NULL);
    for (int i = 1; options && i < cli->argc; i++)
        spell_out_number(&cli->argv[i], options);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &cli->argc, &cli->argv, &error))
        die(OUTCOME_USAGE, "%s. See `%s --help`", error->message, program);
    if (cli->argc - 1 < min_arguments || cli->argc - 1 > max_arguments)
        die(OUTCOME_USAGE, "usage: %s [OPTIONS] %s. See `%s --help`", program, cli->arguments, program);
    if (spool_dir) {
        cli->spool_dir = spool_dir;
        cli->spool_named = TRUE;
    }
}

Spool *cli_open_spool(const Cli *cli)
{
    g_autoptr(GError) error = NULL;
    Spool *spool = spool_open(cli->spool_dir, &error);
    if (!spool)
        die_error(error);
    return spool;
}

int cli_parse_version(const char *text)
{
    gint64 version;
    if (!g_ascii_string_to_signed(text + (*text == 'v'), 10, 1, G_MAXINT, &version, NULL))
        die(OUTCOME_USAGE, "a version is a number from 1 up, not \"%s\"", text);
    return (int)version;
}

void cli_print_json(const json_t *value)
{
    g_autofree char *text = json_pretty(value);
    progress_clear();
    fputs(text, stdout);
}

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_printable(text);
    progress_clear();
    fputs(safe, stdout);
}

GPtrArray *cli_table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void cli_table_add(GPtrArray *rows, const char *first_cell, ...)
{
    GPtrArray *cells = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    va_list arguments;
    va_start(arguments, first_cell);
    for (const char *cell = first_cell; cell; cell = va_arg(arguments, const char *))
        g_ptr_array_add(cells, text_one_line(cell, 200));
    va_end(arguments);
    g_ptr_array_add(rows, g_ptr_array_free(cells, FALSE));
}

static int display_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
    }
    return width;
}

void cli_print_table(const GPtrArray *rows)
{
    guint columns = g_strv_length(rows->pdata[0]);
    g_autofree int *widths = g_new0(int, columns);
    for (guint i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        for (guint j = 0; j + 1 < columns && cells[j]; j++) {
            int width = display_width(cells[j]);
            widths[j] = MAX(widths[j], width);
        }
    }
    progress_clear();
    for (guint i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        for (guint j = 0; j < columns && cells[j]; j++)
            printf("%s%*s", cells[j], cells[j + 1] ? widths[j] - display_width(cells[j]) + 2 : 0, "");
        putchar('\n');
    }
}

Outcome cli_print_reply(const Cli *cli, const Spool *spool, const json_t *reply)
{
    g_autofree char *text = cli->json ? json_pretty(reply) : client_reply_text(spool, reply);
    progress_clear();
    fputs(text, stdout);
    return client_reply_outcome(reply);
}
