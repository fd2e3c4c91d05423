/* A reply in words, and as an exit status. */
#include "service/client/client.h"

#include "core/base/text.h"
#include "core/guards/assumption.h"
#include "core/job/reasons.h"
#include "core/request/parameters.h"
#include "core/request/reply.h"
#include "core/request/tables.h"

static void append_headline(GString *text, const Reply *reply)
{
    if (reply->status == STATUS_VALIDATED)
        g_string_append(text, "VALIDATED: a dry run, which saves nothing, passed every check");
    else
        g_string_append_printf(text, "%s: analysis %s, version %d",
                               reply->status == STATUS_RAN ? "RAN" : "SAVED",
                               reply->analysis ? reply->analysis : "", reply->version);
    g_autofree char *data = tables_describe(reply->tables);
    if (reply->dataset)
        g_string_append_printf(text, ", on the dataset %s", reply->dataset);
    else if (json_object_size(reply->tables) > 0)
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

static void append_assumptions(GString *text, const json_t *reply)
{
    const json_t *search = json_object_get(reply, "search");
    g_autofree char *tables = text_amount(json_count(search, "tables"), "made-up table");
    if (search)
        g_string_append_printf(text, "search for counterexamples: %s\n", tables);
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(reply, "assumptions"), i, item) {
        Assumption assumption = assumption_read(item);
        g_string_append_printf(text, "assumption: %s\n  guard: %s\n", assumption.message, assumption.guard);
        if (assumption.change)
            g_string_append_printf(text, "  the versions differ when %s\n", assumption.change);
        if (assumption.hint)
            g_string_append_printf(text, "hint: %s\n", assumption.hint);
    }
}

void client_append_sizes(GString *text, const json_t *note)
{
    static const struct {
        const char *key, *words;
    } sizes[] = {{"rows_before", "before"}, {"rows_after", "after"}, {"estimate", "by EXPLAIN"}};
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

static void append_comparison(GString *text, const Reply *reply)
{
    const json_t *measured = json_object_get(reply->json, "measured");
    const json_t *before = json_object_get(measured, "before"), *after = json_object_get(measured, "after");
    gint64 rows = json_count(before, "rows");
    g_autofree char *count = rows < 1000000 ? text_count(rows) : g_strdup_printf("%.1fM", (double)rows / 1e6);
    g_string_append_printf(text, "comparison: %s", reply->comparison);
    if (measured)
        g_string_append_printf(
            text,
            ", on %s %s rows that the current version reads\n"
            "seconds: queries %.2f before, %.2f after; script %.2f before, %.2f after",
            g_strcmp0(json_text(reply->json, "checked_on"), "sample") == 0 ? "a sample of" : "all", count,
            json_double(before, "query_seconds"), json_double(after, "query_seconds"),
            json_double(before, "script_seconds"), json_double(after, "script_seconds"));
    g_string_append(text, "\n");
}

/* How an edit's reports differ from the current version's. */
static void append_difference(GString *text, const json_t *difference)
{
    const char *reports = json_text(difference, "reports"), *why = json_text(difference, "why");
    if (!reports)
        return;
    g_string_append_printf(text, "reports, against the current version's: %s%s%s\n", reports, why ? ": " : "",
                           why ? why : "");
    append_notes(text, "change", json_object_get(difference, "changes"));
}

static void append_path(GString *text, const Spool *spool, const char *label, const char *relative)
{
    g_autofree char *path = spool_path(spool, relative);
    g_string_append_printf(text, "%s: %s\n", label, path);
}

char *client_reply_text(const Spool *spool, const json_t *json)
{
    Reply reply = reply_read(json);
    g_autofree char *failure = reasons_text(request_kind_named(reply.kind), reply.stage, reply.reasons);
    g_autoptr(GString) text = g_string_new(failure);
    if (!reply.reasons)
        append_headline(text, &reply);
    g_autofree char *values = parameters_describe(reply.parameters);
    if (*values)
        g_string_append_printf(text, "parameters: %s\n", values);
    if (reply.comparison)
        append_comparison(text, &reply);
    append_difference(text, json_object_get(json, "difference"));
    client_append_sizes(text, reply.optimization_note);
    append_assumptions(text, json);
    if (reply.change)
        g_string_append_printf(text, "since the last run: %s\n", reply.change);
    append_notes(text, "warning", reply.warnings);
    append_notes(text, "finding", reply.findings);
    if (reply.reasons && reply.last_good_run)
        g_string_append_printf(text, "last good run: %s, at %s\n", json_text(reply.last_good_run, "job"),
                               json_text(reply.last_good_run, "time"));
    size_t i;
    json_t *output;
    json_array_foreach (reply.outputs, i, output)
        append_path(text, spool, "report", json_string_value(output));
    append_path(text, spool, "job", reply.dir);
    return text_printable(text->str);
}

Outcome client_reply_outcome(const json_t *json)
{
    Reply reply = reply_read(json);
    if (reply.status == STATUS_ERROR || reply.status == STATUS_UNKNOWN)
        return reply.temporary ? OUTCOME_RETRY : OUTCOME_FAULT;
    return reply.status == STATUS_REJECTED ? OUTCOME_REJECT : OUTCOME_OK;
}
