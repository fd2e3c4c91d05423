/* assay grid: a line for each analysis, with the datasets that need a look. */
#include "front/cli/commands.h"

static char *datasets_in(const json_t *cells, const char *state, int *count)
{
    GString *names = g_string_new(NULL);
    size_t i;
    json_t *cell;
    json_array_foreach (cells, i, cell) {
        if (g_strcmp0(json_text(cell, "state"), state) != 0)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               json_text_or(cell, "dataset", "(own tables)"));
        ++*count;
    }
    return g_string_free(names->len ? names : g_string_append(names, "-"), FALSE);
}

void print_grid(G_GNUC_UNUSED const Call *call, const json_t *result)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "ANALYSIS", "RAN", "FAILED ON", "FINDINGS ON", NULL);
    size_t i;
    json_t *analysis;
    json_array_foreach (json_object_get(result, "analyses"), i, analysis) {
        const json_t *cells = json_object_get(analysis, "cells");
        int good = 0, bad = 0;
        g_free(datasets_in(cells, "ok", &good));
        g_autofree char *findings = datasets_in(cells, "findings", &good),
                        *failed = datasets_in(cells, "failed", &bad);
        g_autofree char *ran = g_strdup_printf("%d of %d", good, good + bad);
        cli_table_add(rows, json_text_or(analysis, "name", json_text(analysis, "id")), ran, failed, findings,
                      NULL);
    }
    cli_print_table(rows);
}
