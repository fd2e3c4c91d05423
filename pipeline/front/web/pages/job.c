/* One job: its stages, its reasons, its reports and its trials. */
#include "core/base/code.h"
#include "core/request/stages.h"
#include "front/web/pages/pages.h"

static json_t *find_named(const json_t *items, const char *name)
{
    size_t i;
    json_t *item;
    json_array_foreach (items, i, item)
        if (g_strcmp0(json_text(item, "name"), name) == 0)
            return item;
    return NULL;
}

static const char *stage_state(const json_t *story, const json_t *stage)
{
    if (!stage)
        return "unreached";
    if (!json_object_get(stage, "seconds"))
        return "busy";
    return g_strcmp0(json_text(story, "stage"), json_text(stage, "name")) == 0 ? "failed" : "passed";
}

/* Lists every stage, whether or not the job reached it. The search for counterexamples is listed only once it
 * has started, because not every job has one. */
static json_t *list_stages(const json_t *story)
{
    json_t *stages = json_array();
    for (const char *const *name = operation_argument(operation_named("log"), "stage")->choices; *name;
         name++) {
        const json_t *stage = find_named(json_object_get(story, "stages"), *name);
        if (!stage && g_str_equal(*name, JOB_SEARCH_STAGE))
            continue;
        json_array_append_new(stages,
                              json_pack("{ss ss sO*}", "name", *name, "state", stage_state(story, stage),
                                        "seconds", json_object_get(stage, "seconds")));
    }
    return stages;
}

/* A path that ends in TRIAL/outputs/NAME, as {trial, name}. */
static json_t *report_at(const json_t *path)
{
    g_auto(GStrv) parts = g_strsplit(json_string_value(path), "/", -1);
    guint count = g_strv_length(parts);
    return count < 3 ? NULL : json_pack("{ss ss}", "trial", parts[count - 3], "name", parts[count - 1]);
}

static json_t *list_reports(const json_t *owner)
{
    json_t *reports = json_array(), *path;
    size_t i;
    json_array_foreach (json_object_get(owner, "outputs"), i, path)
        json_array_append_new(reports, report_at(path));
    return reports;
}

static gboolean runs_current(const json_t *trial)
{
    return g_strcmp0(json_text(trial, "recipe"), "current") == 0;
}

/* The heading for a trial that a candidate was compared with. */
static json_t *name_expected(const json_t *story, const char *trial)
{
    if (trial && !g_str_has_prefix(trial, JOB_SEARCH_TRIAL) &&
        !runs_current(find_named(json_object_get(story, "trials"), trial)))
        return json_sprintf("Its %s trial", trial);
    if (json_count(story, "compared_with"))
        return json_sprintf("Version %d", (int)json_count(story, "compared_with"));
    /* A saved edit's reply names the new version, so the one that it was compared with is one less. */
    gboolean saved = g_strcmp0(json_text(story, "status"), "saved") == 0;
    return json_sprintf("Version %d", (int)json_count(json_object_get(story, "analysis"), "version") - saved);
}

/* [{name, data, expected, current, candidate}] for each report that both trials still have. */
static json_t *pair_reports(const json_t *story, const char *current_name, const char *candidate_name)
{
    const json_t *trials = json_object_get(story, "trials");
    const json_t *current = find_named(trials, current_name), *candidate = find_named(trials, candidate_name);
    json_t *pairs = json_array(), *report;
    size_t i;
    json_array_foreach (json_object_get(current, "reports"), i, report) {
        json_t *other = find_named(json_object_get(candidate, "reports"), json_text(report, "name"));
        if (!other)
            continue;
        json_t *pair = json_pack("{so sO sO}", "expected", name_expected(story, current_name), "current",
                                 report, "candidate", other);
        json_put(pair, "name", json_object_get(report, "name"));
        json_put(pair, "data", json_object_get(candidate, "data"));
        json_array_append_new(pairs, pair);
    }
    return pairs;
}

/* The two versions' reports on the data where they first differ, else on the first data that both ran on. */
static json_t *side_by_side(const json_t *story)
{
    size_t i;
    json_t *reason;
    json_array_foreach (json_object_get(story, "reasons"), i, reason) {
        const json_t *trials = json_object_get(reason, "trials");
        if (trials)
            return pair_reports(story, json_text(trials, "current"), json_text(trials, "candidate"));
    }
    gboolean shown = json_object_get(story, "reasons") || json_object_get(story, "difference");
    const json_t *trials = shown ? json_object_get(story, "trials") : NULL;
    size_t j;
    json_t *current, *candidate;
    json_array_foreach (trials, i, current)
        json_array_foreach (runs_current(current) ? trials : NULL, j, candidate)
            if (!runs_current(candidate) &&
                json_equal(json_object_get(current, "data"), json_object_get(candidate, "data")))
                return pair_reports(story, json_text(current, "name"), json_text(candidate, "name"));
    return NULL;
}

/* A template cannot tell a null (an empty cell) from a key that is left out (no such label), so both get
 * words. */
static void spell_nothing(json_t *difference, const char *side)
{
    const json_t *value = json_object_get(difference, side);
    if (!value || json_is_null(value))
        json_put_text(difference, side, value ? "missing" : "not there");
}

static void prepare_differences(const json_t *story, json_t *notes)
{
    size_t i, j;
    json_t *note, *difference;
    json_array_foreach (notes, i, note) {
        json_t *differences = json_object_get(note, "differences");
        json_array_foreach (differences, j, difference) {
            spell_nothing(difference, "current");
            spell_nothing(difference, "candidate");
        }
        json_object_set_new(note, "expected",
                            name_expected(story, json_text(json_object_get(note, "trials"), "current")));
        json_object_set_new(note, "is_cut",
                            json_boolean(json_count(note, "count") > (gint64)json_array_size(differences)));
    }
}

/* A held run has each cause as a reason and as a finding, and the page shows it once. */
static void prepare_guards(json_t *story)
{
    json_t *findings = json_object_get(story, "findings"), *reason;
    size_t i;
    json_array_foreach (json_object_get(story, "reasons"), i, reason) {
        page_add_selected(reason, reason);
        for (size_t j = json_array_size(findings); j-- > 0;)
            if (json_equal(json_object_get(json_array_get(findings, j), "message"),
                           json_object_get(reason, "message")))
                json_array_remove(findings, j);
    }
}

gboolean page_job(Visit *visit, GError **error)
{
    g_autoptr(json_t) story = visit_call(visit, "job", error, "job", visit->parts[0], NULL);
    if (!story)
        return FALSE;
    size_t i;
    json_t *trial;
    json_array_foreach (json_object_get(story, "trials"), i, trial) {
        json_object_set_new(trial, "reports", list_reports(trial));
        /* A template sees only the innermost scope, and an input's link needs its trial. */
        const json_t *inputs = json_object_get(trial, "inputs");
        for (size_t j = 0; j < json_array_size(inputs); j++)
            json_put_text(json_array_get(inputs, j), "trial", json_text(trial, "name"));
    }
    prepare_guards(story);
    prepare_differences(story, json_object_get(story, "reasons"));
    prepare_differences(story, json_object_get(json_object_get(story, "difference"), "changes"));
    page_prepare_assumptions(story);
    json_object_set_new(story, "pairs", side_by_side(story));
    if (request_kind_named(json_text(story, "kind")) != REQUEST_KINDS)
        json_object_set_new(story, "stages", list_stages(story));
    const json_t *first = json_array_get(json_object_get(story, "reasons"), 0);
    gboolean is_held = request_kind_named(json_text(story, "kind")) == REQUEST_RUN &&
                       code_holds_run(code_named(json_text(first, "code")));
    json_object_set_new(story, "is_held", json_boolean(is_held));
    /* Whoever is to accept a held run needs to see its report, which only its one trial has. */
    json_object_set_new(story, "reports",
                        list_reports(is_held ? json_array_get(json_object_get(story, "trials"), 0) : story));
    json_put_text(story, "section", "history");
    if (!json_text(story, "title"))
        json_put(story, "title", json_object_get(story, "name"));
    return visit_render(visit, "job.html", story);
}
