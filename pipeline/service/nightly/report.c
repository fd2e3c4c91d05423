#include "service/nightly/report.h"

#include <string.h>

#include "core/base/text.h"
#include "core/request/reply.h"
#include "core/spool/catalog.h"
#include "core/spool/store.h"
#include "core/spool/summary.h"

static json_t *describe_lost(const Batch *batch, const Run *run)
{
    json_auto_t *summary = catalog_get(batch->spool, run->analysis, NULL);
    json_auto_t *reasons = json_pack("[O]", run->loss);
    return reply_write(
        &(Reply){.job = run->job,
                 .status = STATUS_LOST,
                 .kind = request_kind_name(REQUEST_RUN),
                 .reasons = reasons,
                 .last_good_run = json_object_get(summary_state(summary, run->dataset), "last_good_run")});
}

json_t *report_run(const Batch *batch, const Run *run)
{
    json_t *entry = json_pack("{s{ss} ss*}", "analysis", "id", run->analysis, "title", run->title);
    json_object_update_new(entry, run->reply ? json_incref(run->reply) : describe_lost(batch, run));
    json_put_text(entry, "dataset", run->dataset);
    g_autofree char *place = store_place(run->analysis, run->dataset),
                    *latest = store_latest_path(batch->spool, place);
    json_put_text(entry, "latest", latest + strlen(batch->spool->root) + 1);
    return entry;
}

static void count_one(json_t *counts, const char *key)
{
    json_t *count = json_object_get(counts, key);
    json_integer_set(count, json_integer_value(count) + 1);
}

/* "ran", "lost" or "failed". */
static const char *ending_of(const Reply *run)
{
    return run->status == STATUS_RAN || run->status == STATUS_LOST ? status_name(run->status) : "failed";
}

static gboolean has_unacknowledged_finding(const Reply *run)
{
    for (size_t i = 0; i < json_array_size(run->findings); i++)
        if (!reply_has_acknowledged(run, json_array_get(run->findings, i)))
            return TRUE;
    return FALSE;
}

json_t *report_build(const Batch *batch)
{
    json_t *counts = json_pack("{si si si si si si si}", "analyses", (int)batch->runs->len, "ran", 0,
                               "failed", 0, "lost", 0, "changed", 0, "unchanged", 0, "with_findings", 0);
    json_t *runs = json_array();
    for (guint i = 0; i < batch->runs->len; i++) {
        json_t *run = report_run(batch, batch->runs->pdata[i]);
        Reply reply = reply_read(run);
        count_one(counts, ending_of(&reply));
        if (reply.change)
            count_one(counts, reply.change);
        if (has_unacknowledged_finding(&reply))
            count_one(counts, "with_findings");
        json_array_append_new(runs, run);
    }
    g_autofree char *now = text_time_now();
    return json_pack("{ss ss ss sb so so}", "batch", batch->id, "started_at", batch->started_at,
                     "finished_at", now, "resumed", batch->resumed, "counts", counts, "runs", runs);
}

gboolean report_all_ran(const json_t *report)
{
    const json_t *counts = json_object_get(report, "counts");
    return json_count(counts, "ran") == json_count(counts, "analyses");
}

/* Appends the first line of each reason or finding, unless `text` already has that line after `start`. The
 * cause of a held run is both a reason and a finding, and should be shown once. */
static void append_notes(GString *text, gsize start, const json_t *notes, const char *code_key)
{
    size_t i;
    json_t *note;
    json_array_foreach (notes, i, note) {
        const char *message = json_text_or(note, "message", "");
        g_autofree char *line = g_strdup_printf("  %s: %.*s\n", json_text_or(note, code_key, ""),
                                                (int)strcspn(message, "\n"), message);
        if (!strstr(text->str + start, line))
            g_string_append(text, line);
    }
}

static void append_run(GString *text, const Spool *spool, const Reply *run)
{
    const json_t *reasons = run->reasons, *last_good = run->last_good_run;
    g_autofree char *ending = g_ascii_strup(ending_of(run), -1);
    g_autofree char *title = text_one_line(json_text_or(run->json, "title", ""), 80);
    g_string_append_printf(text, "%s %s %s%s%s\n", ending, run->analysis, title, run->dataset ? ", on " : "",
                           run->dataset ? run->dataset : "");
    gsize start = text->len;
    append_notes(text, start, reasons, "code");
    append_notes(text, start, run->findings, "kind");
    if (reasons && last_good)
        g_string_append_printf(text, "  last good run: %s, at %s\n", json_text(last_good, "job"),
                               json_text(last_good, "time"));
    const char *place = run->dir ? run->dir : json_text(json_array_get(reasons, 0), "log");
    g_autofree char *path = reasons && place ? spool_path(spool, place) : NULL;
    if (path)
        g_string_append_printf(text, "  see %s\n", path);
}

static void append_counts(GString *text, const json_t *report)
{
    static const struct {
        const char *key, *words;
    } PARTS[] = {{"failed", "failed"},
                 {"lost", "lost"},
                 {"changed", "changed"},
                 {"unchanged", "unchanged"},
                 {"with_findings", "with findings"}};
    const json_t *counts = json_object_get(report, "counts");
    gint64 took =
        text_parse_time(json_text(report, "finished_at")) - text_parse_time(json_text(report, "started_at"));
    g_string_append_printf(text, "Batch %s: %d of %d ran in %.1f s", json_text(report, "batch"),
                           (int)json_count(counts, "ran"), (int)json_count(counts, "analyses"),
                           (double)took / G_USEC_PER_SEC);
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++)
        if (json_count(counts, PARTS[i].key) > 0)
            g_string_append_printf(text, ", %d %s", (int)json_count(counts, PARTS[i].key), PARTS[i].words);
    g_string_append(text, ".\n");
    if (json_count(counts, "lost") > 0)
        g_string_append(text, "`assay run --all`, with or without --slurm, resumes the lost runs.\n");
}

char *report_text(const Spool *spool, const json_t *report)
{
    GString *text = g_string_new(NULL);
    /* Failures come last, where a terminal keeps them in sight. */
    for (int failures = 0; failures <= 1; failures++) {
        size_t i;
        json_t *run;
        json_array_foreach (json_object_get(report, "runs"), i, run) {
            Reply reply = reply_read(run);
            if (reply.reasons ? failures : !failures && has_unacknowledged_finding(&reply))
                append_run(text, spool, &reply);
        }
    }
    append_counts(text, report);
    return g_string_free(text, FALSE);
}
