#include "front/cli/entries.h"

#include "core/request/ledger_entry.h"
#include "core/request/tables.h"
#include "front/cli/cli.h"

char *entries_time(const char *time)
{
    return g_strdelimit(g_strdup_printf("%.19s", time ? time : "-"), "T", ' ');
}

static char *describe_outcome(const LedgerEntry *entry)
{
    GString *text = g_string_new(status_name(entry->status));
    if (entry->code)
        g_string_append_printf(text, " at %s: %s", entry->stage ? entry->stage : "?", entry->code);
    else if (entry->comparison)
        g_string_append_printf(text, ", %s", entry->comparison);
    g_autofree char *data = tables_describe(entry->tables);
    if (entry->dataset)
        g_string_append_printf(text, ", on the dataset %s", entry->dataset);
    else if (json_object_size(entry->tables) > 0)
        g_string_append_printf(text, ", on %s", data);
    size_t i;
    json_t *finding;
    json_array_foreach (entry->findings, i, finding)
        g_string_append_printf(text, "%s %s", i ? "," : "; found", json_text_or(finding, "kind", "?"));
    if (entry->reason)
        g_string_append_printf(text, "; reason: %s", entry->reason);
    return g_string_free(text, FALSE);
}

char *entries_sender(const json_t *entry)
{
    const char *user = json_text_or(entry, "user", "?"), *author = json_text(entry, "author");
    return author ? g_strdup_printf("%s (for %s)", user, author) : g_strdup(user);
}

void entries_print(const json_t *entries)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "JOB", "FINISHED (UTC)", "KIND", "ANALYSIS", "USER", "OUTCOME", NULL);
    size_t i;
    json_t *json;
    json_array_foreach (entries, i, json) {
        LedgerEntry entry = ledger_entry_read(json);
        g_autofree char *time = entries_time(entry.time), *sender = entries_sender(json);
        g_autofree char *outcome = describe_outcome(&entry);
        g_autofree char *analysis =
            entry.analysis ? g_strdup_printf("%s v%d", entry.analysis, entry.version) : g_strdup("-");
        cli_table_add(rows, entry.job ? entry.job : "?", time, entry.kind ? entry.kind : "?", analysis,
                      sender, outcome, NULL);
    }
    cli_print_table(rows);
}
