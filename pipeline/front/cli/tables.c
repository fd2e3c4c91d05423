/* assay tables: the tables that an analysis could run on, and why the others cannot. */
#include "core/base/text.h"
#include "front/cli/commands.h"

static void add_choices(GPtrArray *rows, const json_t *choices, const char *default_name)
{
    size_t i;
    json_t *choice;
    json_array_foreach (choices, i, choice) {
        const char *name = json_text(choice, "name"), *reason = json_text(choice, "reason");
        g_autofree char *count =
            json_object_get(choice, "rows") ? text_count(json_count(choice, "rows")) : g_strdup("-");
        g_autofree char *verdict = reason
                                       ? g_strconcat("no: ", reason, NULL)
                                       : g_strdup(g_str_equal(name, default_name) ? "yes (default)" : "yes");
        cli_table_add(rows, name, json_text(choice, "kind"), count, verdict, NULL);
    }
}

static void print_table(const json_t *table)
{
    g_autoptr(GString) needed = g_string_new(NULL);
    size_t i;
    json_t *column;
    json_array_foreach (json_object_get(table, "columns"), i, column)
        g_string_append_printf(needed, "%s%s (%s)", i ? ", " : "", json_text(column, "name"),
                               json_text(column, "type"));
    cli_print("In place of %s, of which it reads %s:\n", json_text(table, "table"),
              needed->len ? needed->str : "no column");
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "TABLE", "KIND", "ROWS (ESTIMATE)", "COMPATIBLE", NULL);
    add_choices(rows, json_object_get(table, "compatible"), json_text(table, "default"));
    add_choices(rows, json_object_get(table, "incompatible"), json_text(table, "default"));
    cli_print_table(rows);
}

void print_tables(G_GNUC_UNUSED const Call *call, const json_t *result)
{
    const json_t *tables = json_object_get(result, "tables");
    for (size_t i = 0; i < json_array_size(tables); i++) {
        cli_print("%s", i ? "\n" : "");
        print_table(json_array_get(tables, i));
    }
}
