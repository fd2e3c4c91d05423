#include "front/cli/cli.h"

#include <stdio.h>
#include <string.h>

#include "core/base/progress.h"
#include "core/base/text.h"
#include "front/cli/show.h"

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

static void add_cells(GPtrArray *rows, const json_t *texts)
{
    char **cells = g_new0(char *, json_array_size(texts) + 1);
    for (size_t i = 0; i < json_array_size(texts); i++)
        cells[i] = text_one_line(json_string_value(json_array_get(texts, i)), 200);
    g_ptr_array_add(rows, cells);
}

void cli_print_sections(const json_t *sections)
{
    size_t i, j;
    json_t *section, *row;
    json_array_foreach (sections, i, section) {
        const char *name = json_text(section, "name");
        if (json_text(section, "line"))
            show_field(name, json_text(section, "line"));
        else if (json_text(section, "block"))
            show_block(name, json_text(section, "block"));
        if (!json_object_get(section, "rows"))
            continue;
        g_autoptr(GPtrArray) rows = cli_table_new();
        add_cells(rows, json_object_get(section, "headings"));
        json_array_foreach (json_object_get(section, "rows"), j, row)
            add_cells(rows, row);
        cli_print("%s%s:\n", i ? "\n" : "", name);
        cli_print_table(rows);
    }
}
