#include "core/spool/summary.h"

#include <string.h>

#include "core/base/code.h"
#include "core/base/text.h"
#include "core/request/reply.h"
#include "core/spool/event.h"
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

/* What holds the last runs of the entry's place: the summary itself, or its member for a dataset. */
static json_t *state_for(json_t *summary, const json_t *entry)
{
    const char *dataset = json_text(entry, "dataset");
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

/* Jobs finish in any order; the one that was taken later is the last run. On an analysis's own tables a new
 * version starts afresh. */
static void note_run(json_t *summary, const char *key, const json_t *entry, const char *const *keys)
{
    const json_t *known = json_object_get(summary, key);
    if ((json_text(entry, "dataset") || json_count(known, "version") == json_count(entry, "version")) &&
        work_compare_turns(known, entry) > 0)
        return;
    json_t *run = json_object();
    json_copy_keys(run, entry, keys);
    json_object_set_new(summary, key, run);
}

static gboolean is_empty_report(const json_t *finding)
{
    return code_named(json_text(finding, "kind")) == CODE_EMPTY_REPORT;
}

static gboolean have_same(const json_t *a, const json_t *b, const char *key)
{
    return g_strcmp0(json_text(a, key), json_text(b, key)) == 0;
}

static gboolean was_found_there(const json_t *finding, const json_t *entry)
{
    return have_same(finding, entry, "dataset") &&
           (json_text(entry, "dataset") ||
            json_equal(json_object_get(finding, "tables"), json_object_get(entry, "tables")));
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
        gboolean is_wanted = !wanted || g_strcmp0(wanted, code_name(kind)) == 0 ||
                             g_strcmp0(wanted, json_text(finding, "job")) == 0;
        if (is_wanted && code_is_optimizable(kind) &&
            (kind == CODE_DATA_MOVEMENT || picked_kind != CODE_DATA_MOVEMENT)) {
            picked = finding;
            picked_kind = kind;
        }
    }
    return picked;
}

static void keep_acknowledgement(json_t *finding, const json_t *summary)
{
    size_t i;
    json_t *earlier;
    json_array_foreach (json_object_get(summary, "findings"), i, earlier)
        if (was_found_there(earlier, finding) && have_same(earlier, finding, "kind") &&
            summary_finding_lasts(finding))
            json_put(finding, "acknowledged", json_object_get(earlier, "acknowledged"));
}

static void note_acknowledgement(json_t *summary, const json_t *entry)
{
    json_auto_t *note = json_object();
    json_copy_keys(note, entry, (const char *[]){"job", "time", "user", "author", "reason", NULL});
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (have_same(finding, entry, "dataset") &&
            g_strcmp0(json_text(finding, "kind"), json_text(entry, "finding")) == 0)
            json_put(finding, "acknowledged", note);
}

static void close_findings_on(json_t *summary, const char *dataset)
{
    json_t *findings = json_object_get(summary, "findings");
    for (size_t i = json_array_size(findings); i-- > 0;)
        if (g_strcmp0(json_text(json_array_get(findings, i), "dataset"), dataset) == 0)
            json_array_remove(findings, i);
}

void summary_remove_dataset(json_t *summary, const char *dataset)
{
    close_findings_on(summary, dataset);
    json_object_set_new(summary_state(summary, dataset), "removed", json_true());
}

/* What a job found on some tables takes the place of what was open on them. A run that failed before its
 * report was read says nothing of an empty one, which `stays` open. */
static void replace_findings(json_t *summary, const json_t *entry, gboolean stays)
{
    json_t *open = json_array(), *finding;
    size_t i;
    json_array_foreach (json_object_get(summary, "findings"), i, finding)
        if (!was_found_there(finding, entry) || (stays && is_empty_report(finding)))
            json_array_append(open, finding);
    json_array_foreach (json_object_get(entry, "findings"), i, finding) {
        json_t *copy = json_copy(finding);
        json_copy_keys(copy, entry, (const char *[]){"tables", "dataset", "job", NULL});
        keep_acknowledgement(copy, summary);
        json_array_append_new(open, copy);
    }
    json_object_set_new(summary, "findings", open);
}

/* A rewrite has dealt with its target, and with the smaller tables that it was tried on. */
static void close_findings_of_rewrite(json_t *summary, const json_t *entry)
{
    json_auto_t *own = json_pack("{s{}}", "tables");
    json_auto_t *target = json_pack("{sO*}", "tables", json_object_get(entry, "target"));
    replace_findings(summary, own, FALSE);
    replace_findings(summary, target, FALSE);
}

static void note_good_run(json_t *summary, const json_t *run)
{
    note_run(summary, "last_good_run", run, (const char *[]){"job", "time", "version", "after_seq", NULL});
}

static void note_staleness(json_t *summary)
{
    gboolean stale = g_strcmp0(json_text(json_object_get(summary, "last_run"), "job"),
                               json_text(json_object_get(summary, "last_good_run"), "job")) != 0;
    json_object_set_new(summary, "stale", json_boolean(stale));
}

/* The held run counts as a good one from now on. */
static void note_acceptance(json_t *summary, const json_t *entry)
{
    json_t *state = state_for(summary, entry);
    json_t *accepted = json_object_get(entry, "accepted"), *last = json_object_get(state, "last_run");
    json_t *findings = json_object_get(summary, "findings");
    const char *job = json_text(accepted, "job");
    json_auto_t *run = json_copy((json_t *)entry);
    json_object_update(run, accepted);
    if (g_strcmp0(json_text(last, "job"), job) == 0) {
        json_put(run, "time", json_object_get(last, "time"));
        json_put_text(last, "status", status_name(STATUS_ACCEPTED));
        json_object_del(last, "code");
    }
    note_good_run(state, run);
    note_staleness(state);
    for (size_t i = json_array_size(findings); i-- > 0;)
        if (is_empty_report(json_array_get(findings, i)) &&
            g_strcmp0(json_text(json_array_get(findings, i), "job"), job) == 0)
            json_array_remove(findings, i);
}

static void note_event(json_t *summary, const json_t *entry)
{
    const char *kind = json_text_or(entry, "kind", "");
    if (g_str_equal(kind, EVENT_ARCHIVE))
        json_object_set_new(summary, "archived", json_true());
    else if (g_str_equal(kind, EVENT_RESTORE))
        json_object_del(summary, "archived");
    else if (g_str_equal(kind, EVENT_ACKNOWLEDGE))
        note_acknowledgement(summary, entry);
}

void summary_apply(json_t *summary, const Spool *spool, const json_t *entry)
{
    Status status = status_named(json_text(entry, "status"));
    Code code = code_named(json_text(entry, "code"));
    RequestKind kind = request_kind_named(json_text(entry, "kind"));
    gboolean saved = status == STATUS_SAVED, passed = saved || status == STATUS_RAN;
    int version = (int)json_count(entry, "version");
    if (saved && version > json_count(summary, "version"))
        describe_version(summary, spool, version);
    if (status == STATUS_RECORDED)
        note_event(summary, entry);
    gboolean on_dataset = json_text(entry, "dataset") && json_flag(entry, "default_tables");
    if ((version != json_count(summary, "version") && !on_dataset) || code == CODE_CANCELLED ||
        json_flag(entry, "other_values"))
        return;
    if (status == STATUS_ACCEPTED)
        note_acceptance(summary, entry);
    if (!saved && kind != REQUEST_RUN)
        return;

    if (saved && kind == REQUEST_CANDIDATE)
        close_findings_of_rewrite(summary, entry);
    if (saved && json_text(entry, "target_dataset"))
        close_findings_on(summary, json_text(entry, "target_dataset"));
    if (passed || json_object_get(entry, "findings"))
        replace_findings(summary, entry, !passed && code != CODE_EMPTY_REPORT);
    if (!json_flag(entry, "default_tables"))
        return;
    json_t *state = state_for(summary, entry);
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
