/* A reply in words, and as an exit status. */
#include "service/client/client.h"

#include "core/base/text.h"
#include "core/job/reasons.h"
#include "core/request/tables.h"

static void append_headline(GString *text, const json_t *reply)
{
    const char *status = json_text_or(reply, "status", "");
    const json_t *analysis = json_object_get(reply, "analysis"), *tables = json_object_get(reply, "tables");
    if (g_str_equal(status, "validated"))
        g_string_append(text, "VALIDATED: a dry run, which saves nothing, passed every check");
    else
        g_string_append_printf(text, "%s: analysis %s, version %d",
                               g_str_equal(status, "ran") ? "RAN" : "SAVED", json_text_or(analysis, "id", ""),
                               (int)json_count(analysis, "version"));
    g_autofree char *data = tables_describe(tables);
    if (json_object_size(tables) > 0)
        g_string_append_printf(text, ", on %s", data);
    g_string_append(text, "\n");
}

static void append_notes(GString *text, const char *lead, const json_t *notes)
{
    size_t i;
    json_t *note;
    json_array_foreach (notes, i, note)
        reasons_append_note(text, lead, NULL, note);
}

void client_append_sizes(GString *text, const json_t *note)
{
    static const struct {
        const char *key, *words;
    } sizes[] = {{"rows_before", "before"},
                 {"rows_after", "after"},
                 {"estimate", "by EXPLAIN"},
                 {"count", "by count"}};
    const char *lead = "rows:";
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree char *rows = text_count(json_count(note, sizes[i].key));
        if (!json_is_integer(json_object_get(note, sizes[i].key)))
            continue;
        g_string_append_printf(text, "%s %s %s", lead, rows, sizes[i].words);
        lead = ",";
    }
    if (*lead == ',')
        g_string_append(text, "\n");
}

static void append_path(GString *text, const Spool *spool, const char *label, const char *relative)
{
    g_autofree char *path = spool_path(spool, relative);
    g_string_append_printf(text, "%s: %s\n", label, path);
}

char *client_reply_text(const Spool *spool, const json_t *reply)
{
    const json_t *reasons = json_object_get(reply, "reasons"),
                 *last_good = json_object_get(reply, "last_good_run");
    g_autofree char *failure =
        reasons_text(request_kind_named(json_text(reply, "kind")), json_text(reply, "stage"), reasons);
    g_autoptr(GString) text = g_string_new(failure);
    if (!reasons)
        append_headline(text, reply);
    if (json_text(reply, "comparison"))
        g_string_append_printf(text, "comparison: %s\n", json_text(reply, "comparison"));
    client_append_sizes(text, json_object_get(reply, "optimization_note"));
    if (json_text(reply, "change"))
        g_string_append_printf(text, "since the last run: %s\n", json_text(reply, "change"));
    append_notes(text, "warning", json_object_get(reply, "warnings"));
    append_notes(text, "finding", json_object_get(reply, "findings"));
    if (reasons && last_good)
        g_string_append_printf(text, "last good run: %s, at %s\n", json_text(last_good, "job"),
                               json_text(last_good, "time"));
    size_t i;
    json_t *output;
    json_array_foreach (json_object_get(reply, "outputs"), i, output)
        append_path(text, spool, "report", json_string_value(output));
    append_path(text, spool, "job", json_text(reply, "dir"));
    return text_printable(text->str);
}

Outcome client_reply_outcome(const json_t *reply)
{
    const char *status = json_text_or(reply, "status", "error");
    if (g_str_equal(status, "error"))
        return json_flag(reply, "temporary") ? OUTCOME_RETRY : OUTCOME_FAULT;
    return g_str_equal(status, "rejected") ? OUTCOME_REJECT : OUTCOME_OK;
}
