/* assay diff: two versions of an analysis, or the facts of two runs. */
#include "core/base/text.h"
#include "front/cli/commands.h"

static void print_versions(const json_t *diff)
{
    int from = (int)json_count(diff, "from"), to = (int)json_count(diff, "to");
    const json_t *changes = json_object_get(diff, "changes");
    size_t i;
    json_t *change;
    json_array_foreach (changes, i, change) {
        const char *filename = json_text(change, "filename");
        g_autofree char *name = text_one_line(filename ? filename : json_text(change, "part"), 300);
        const char *folder = filename ? "sql/" : "";
        cli_print("--- v%d/%s%s\n+++ v%d/%s%s\n%s", from, folder, name, to, folder, name,
                  json_text(change, "diff"));
    }
    if (json_array_size(changes) == 0)
        cli_print("v%d and v%d have the same recipe.\n", from, to);
}

static void print_facts(const json_t *diff)
{
    const json_t *changes = json_object_get(diff, "changes"), *facts = json_object_get(diff, "facts");
    g_autofree char *count = text_amount((gint64)json_array_size(changes), "change");
    g_autofree char *before = text_amount(json_integer_value(json_array_get(facts, 0)), "fact");
    g_autofree char *after = text_amount(json_integer_value(json_array_get(facts, 1)), "fact");
    cli_print("%s from job %s (%s) to job %s (%s)\n", count, json_text(diff, "from"), before,
              json_text(diff, "to"), after);
    if (json_text(diff, "note"))
        cli_print("%s\n", json_text(diff, "note"));
    size_t i;
    json_t *change;
    json_array_foreach (changes, i, change)
        cli_print("  %s\n", json_text(change, "text"));
}

void print_diff(G_GNUC_UNUSED const Call *call, const json_t *diff)
{
    (json_text(diff, "from") ? print_facts : print_versions)(diff);
}
