#include "core/spool/summary.h"

#include <string.h>

#include "core/base/code.h"
#include "core/base/text.h"
#include "core/request/reply.h"
#include "core/spool/event.h"
#include "core/spool/ledger.h"
#include "core/spool/store.h"
#include "core/spool/work.h"

static void describe_version(json_t *summary, const Spool *spool, int version)
{
    json_auto_t *stored = store_read_version(spool, json_text(summary, "id"), version, NULL);
    if (!stored)
        return;
    json_copy_keys(
        summary, stored,
        (const char *[]){"title", "description", "version", "created_at", "updated_at", "tables", NULL});
    for (const char *const *key = (const char *[]){"name", "tags", "schedule", NULL}; *key; key++) {
        json_object_del(summary, *key);
        json_put(summary, *key, json_object_get(stored, *key));
    }
    json_t *outputs = json_array(), *output;
    size_t i;
    json_array_foreach (json_object_get(stored, "outputs"), i, output)
        json_array_append(outputs, json_object_get(output, "filename"));
    json_object_set_new(summary, "outputs", outputs);
}

/* As summary_state(), but adds an empty state for a dataset that has none yet. */
static json_t *ensure_state(json_t *summary, const char *dataset)
{
    if (dataset && !json_object_get(summary, "datasets"))
        json_object_set_new(summary, "datasets", json_object());
    if (dataset && !summary_state(summary, dataset))
        json_object_set_new(json_object_get(summary, "datasets"), dataset, json_object());
    return summary_state(summary, dataset);
}

json_t *summary_state(const json_t *summary, const char *dataset)
{
    return dataset ? json_object_get(json_object_get(summary, "datasets"), dataset) : (json_t *)summary;
}

/* Stores the entry's `keys` in `state` under `name`, unless the run that is there was taken later: jobs
 * finish in any order. On an analysis's own tables, a run of a new version always replaces one of an old
 * version. */
static void note_run(json_t *state, const char *name, const LedgerEntry *entry, const char *const *keys)
{
    const json_t *known = json_object_get(state, name);
    if ((entry->dataset || json_count(known, "version") == entry->version) &&
        work_compare_order(known, entry->json) > 0)
        return;
    json_t *run = json_object();
    json_copy_keys(run, entry->json, keys);
    json_object_set_new(state, name, run);
}

static gboolean is_empty_report(const json_t *finding)
{
    return code_named(json_text(finding, "kind")) == CODE_EMPTY_REPORT;
}

static gboolean has_text(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(json_text(object, key), text) == 0;
}

/* Whether the finding arose on the dataset, or else on the tables, that `run` ran on. */
static gboolean was_found_there(const json_t *finding, const LedgerEntry *run)
{
    return has_text(finding, "dataset", run->dataset) &&
           (run->dataset || json_equal(json_object_get(finding, "tables"), run->tables));
}

gboolean summary_finding_lasts(const json_t *finding)
{
    return code_named(json_text(finding, "kind")) != CODE_FACTS_MOVED;
}

json_t *summary_finding_to_answer(const json_t *summary, const char *wanted)
{
    json_t *picked = NULL, *finding;
    Code picked_kind = CODE_NONE;
    size_t i;
    json_array_foreach (json_object_get(summary, "findings"), i, finding) {
        Code kind = code_named(json_text(finding, "kind"));
        gboolean is_wanted = !wanted || has_text(finding, "kind", wanted) || has_text(finding, "job", wanted);
        if (is_wanted && code_is_optimizable(kind) &&
            (kind == CODE_DATA_MOVEMENT || picked_kind != CODE_DATA_MOVEMENT)) {
            picked = finding;
            picked_kind = kind;
        }
    }
    return picked;
}

/* A finding that was acknowledged stays so when the next run on the same data has it again. */
static void keep_acknowledgement(json_t *finding, const json_t *summary, const LedgerEntry *run)
{
    size_t i;
    json_t *earlier;
    json_array_foreach (json_object_get(summary, "findings"), i, earlier)
        if (was_found_there(earlier, run) && has_text(earlier, "kind", json_text(finding, "kind")) &&
            summary_finding_lasts(finding))
            json_put(finding, "acknowledged", json_object_get(earlier, "acknowledged"));
}

static void note_acknowledgement(json_t *summary, const LedgerEntry *entry)
{
    json_auto_t *note = json_object();
    json_copy_keys(note, entry->json, (const char *[]){"job", "time", "user", "author", "reason", NULL});
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (has_text(finding, "dataset", entry->dataset) && has_text(finding, "kind", entry->finding))
            json_put(finding, "acknowledged", note);
}

static void close_findings_on(json_t *summary, const char *dataset)
{
    json_t *findings = json_object_get(summary, "findings");
    for (size_t i = json_array_size(findings); i-- > 0;)
        if (has_text(json_array_get(findings, i), "dataset", dataset))
            json_array_remove(findings, i);
}

void summary_remove_dataset(json_t *summary, const char *dataset)
{
    close_findings_on(summary, dataset);
    json_object_set_new(summary_state(summary, dataset), "removed", json_true());
}

/* The job's findings replace those that were open on the same dataset or tables. */
static void replace_findings(json_t *summary, const LedgerEntry *entry, gboolean keep_empty_report)
{
    json_t *open = json_array(), *finding;
    size_t i;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (!was_found_there(finding, entry) || (keep_empty_report && is_empty_report(finding)))
            json_array_append(open, finding);
    json_array_foreach (entry->findings, i, finding) {
        json_t *copy = json_copy(finding);
        json_copy_keys(copy, entry->json, (const char *[]){"tables", "dataset", "job", NULL});
        keep_acknowledgement(copy, summary, entry);
        json_array_append_new(open, copy);
    }
    json_object_set_new(summary, "findings", open);
}

/* A saved rewrite closes the findings on its target, and on the tables that its SQL names. */
static void close_findings_of_rewrite(json_t *summary, const LedgerEntry *entry)
{
    json_auto_t *unmapped = json_object();
    replace_findings(summary, &(LedgerEntry){.tables = unmapped}, FALSE);
    replace_findings(summary, &(LedgerEntry){.tables = entry->target}, FALSE);
}

static void note_good_run(json_t *state, const LedgerEntry *run)
{
    note_run(state, "last_good_run", run, (const char *[]){"job", "time", "version", "after_seq", NULL});
}

static void note_staleness(json_t *state)
{
    const char *good = json_text(json_object_get(state, "last_good_run"), "job");
    json_object_set_new(state, "stale",
                        json_boolean(!has_text(json_object_get(state, "last_run"), "job", good)));
}

/* After `assay accept`, the held run counts as a good run, and its empty_report finding is closed. */
static void note_acceptance(json_t *summary, const LedgerEntry *entry)
{
    json_t *state = ensure_state(summary, entry->dataset), *last = json_object_get(state, "last_run");
    json_t *findings = json_object_get(summary, "findings");
    const char *job = json_text(entry->accepted, "job");
    json_auto_t *json = json_copy((json_t *)entry->json);
    json_object_update(json, entry->accepted);
    if (has_text(last, "job", job)) {
        json_put(json, "time", json_object_get(last, "time"));
        json_put_text(last, "status", status_name(STATUS_ACCEPTED));
        json_object_del(last, "code");
    }
    LedgerEntry run = ledger_entry_read(json);
    note_good_run(state, &run);
    note_staleness(state);
    for (size_t i = json_array_size(findings); i-- > 0;)
        if (is_empty_report(json_array_get(findings, i)) && has_text(json_array_get(findings, i), "job", job))
            json_array_remove(findings, i);
}

static void note_event(json_t *summary, const LedgerEntry *entry)
{
    if (g_strcmp0(entry->kind, EVENT_ARCHIVE) == 0)
        json_object_set_new(summary, "archived", json_true());
    else if (g_strcmp0(entry->kind, EVENT_RESTORE) == 0)
        json_object_del(summary, "archived");
    else if (g_strcmp0(entry->kind, EVENT_ACKNOWLEDGE) == 0)
        note_acknowledgement(summary, entry);
}

void summary_apply(json_t *summary, const Spool *spool, const LedgerEntry *entry)
{
    Code code = code_named(entry->code);
    RequestKind kind = request_kind_named(entry->kind);
    gboolean saved = entry->status == STATUS_SAVED, passed = saved || entry->status == STATUS_RAN;
    if (saved && entry->version > json_count(summary, "version"))
        describe_version(summary, spool, entry->version);
    if (entry->status == STATUS_RECORDED)
        note_event(summary, entry);
    /* Only jobs of the current version count, except on a dataset, which a new version reaches later. */
    gboolean on_dataset = entry->dataset && entry->default_tables;
    if ((entry->version != json_count(summary, "version") && !on_dataset) || code == CODE_CANCELLED ||
        entry->other_values)
        return;
    if (entry->status == STATUS_ACCEPTED)
        note_acceptance(summary, entry);
    if (!saved && kind != REQUEST_RUN)
        return;
    if (saved && kind == REQUEST_CANDIDATE)
        close_findings_of_rewrite(summary, entry);
    if (saved && entry->target_dataset)
        close_findings_on(summary, entry->target_dataset);
    /* A run that failed for another reason does not show that an empty report has been mended. */
    if (passed || entry->findings)
        replace_findings(summary, entry, !passed && code != CODE_EMPTY_REPORT);
    if (!entry->default_tables)
        return;
    json_t *state = ensure_state(summary, entry->dataset);
    json_object_del(state, "removed");
    note_run(state, "last_run", entry,
             (const char *[]){"job", "time", "status", "version", "code", "after_seq", NULL});
    if (passed)
        note_good_run(state, entry);
    note_staleness(state);
}

static char *describe_last_run(const json_t *summary)
{
    const char *time = json_text_or(json_object_get(summary, "last_run"), "time", "");
    if (!*time)
        return g_strdup("never");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.16s %s", time, json_flag(summary, "stale") ? "failed" : "ok");
    int failed = 0;
    const char *dataset;
    json_t *state;
    json_object_foreach (json_object_get(summary, "datasets"), dataset, state)
        failed += json_flag(state, "stale") && !json_flag(state, "removed");
    g_autofree char *datasets = text_amount(failed, "dataset");
    if (failed)
        g_string_append_printf(text, ", failed on %s", datasets);
    return g_strdelimit(g_string_free(text, FALSE), "T", ' ');
}

static char *describe_findings(const json_t *summary)
{
    GString *kinds = g_string_new(NULL);
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (!json_object_get(finding, "acknowledged") &&
            !strstr(kinds->str, json_text_or(finding, "kind", "")))
            g_string_append_printf(kinds, "%s%s", kinds->len ? "," : "", json_text(finding, "kind"));
    return g_string_free(kinds->len ? kinds : g_string_append(kinds, "-"), FALSE);
}

char *summary_row(const json_t *summary)
{
    g_autofree char *last_run = describe_last_run(summary), *findings = describe_findings(summary);
    g_autofree char *title = text_one_line(json_text_or(summary, "title", ""), 200);
    return g_strdup_printf("%s\t%s\tv%d\t%s\t%s\t%s", json_text(summary, "id"),
                           json_text_or(summary, "name", "-"), (int)json_count(summary, "version"), last_run,
                           findings, title);
}
