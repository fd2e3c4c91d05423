#include "front/cli/entries.h"

#include "core/request/tables.h"
#include "front/cli/cli.h"

char *entries_time(const char *time)
{
    return g_strdelimit(g_strdup_printf("%.19s", time ? time : "-"), "T", ' ');
}

static char *describe_analysis(const json_t *entry)
{
    const char *id = json_text(entry, "analysis");
    return id ? g_strdup_printf("%s v%d", id, (int)json_count(entry, "version")) : g_strdup("-");
}

static char *describe_outcome(const json_t *entry)
{
    GString *text = g_string_new(json_text_or(entry, "status", "?"));
    if (json_text(entry, "code"))
        g_string_append_printf(text, " at %s: %s", json_text_or(entry, "stage", "?"),
                               json_text(entry, "code"));
    else if (json_text(entry, "comparison"))
        g_string_append_printf(text, ", %s", json_text(entry, "comparison"));
    const json_t *tables = json_object_get(entry, "tables");
    g_autofree char *data = tables_describe(tables);
    if (json_text(entry, "dataset"))
        g_string_append_printf(text, ", on the dataset %s", json_text(entry, "dataset"));
    else if (json_object_size(tables) > 0)
        g_string_append_printf(text, ", on %s", data);
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(entry, "findings"), i, finding)
        g_string_append_printf(text, "%s %s", i ? "," : "; found", json_text_or(finding, "kind", "?"));
    if (json_text(entry, "reason"))
        g_string_append_printf(text, "; reason: %s", json_text(entry, "reason"));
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
    json_t *entry;
    json_array_foreach (entries, i, entry) {
        g_autofree char *time = entries_time(json_text(entry, "time"));
        g_autofree char *analysis = describe_analysis(entry), *outcome = describe_outcome(entry);
        g_autofree char *sender = entries_sender(entry);
        cli_table_add(rows, json_text_or(entry, "job", "?"), time, json_text_or(entry, "kind", "?"), analysis,
                      sender, outcome, NULL);
    }
    cli_print_table(rows);
}
