/* One analysis: its latest report, the Data picker, its findings, versions and recent jobs. */
#include "core/base/code.h"
#include "front/web/pages/pages.h"

enum {
    MAX_VERSIONS = 6,
    MAX_FINDINGS = 4,
};

/* Adds `tabs`, and the `report` to show: the one that was asked for, or else the first. */
static void add_reports(const Visit *visit, json_t *data)
{
    const char *wanted = http_field(visit->exchange, "output");
    json_t *tabs = json_array(), *shown = NULL, *filename;
    size_t i;
    json_array_foreach (json_object_get(data, "outputs"), i, filename) {
        json_t *tab = json_pack("{sO}", "name", filename);
        json_array_append_new(tabs, tab);
        if (!shown || g_strcmp0(wanted, json_string_value(filename)) == 0)
            shown = tab;
    }
    json_put_text(shown, "job", json_text(json_object_get(data, "last_good_run"), "job"));
    json_object_set_new(shown, "is_shown", json_true());
    json_put(data, "report", shown);
    json_put(data, "tabs", json_array_size(tabs) > 1 ? tabs : NULL);
    json_decref(tabs);
}

/* Moves a table's default from among the `compatible` ones to `own`, which the picker lists first. */
static void set_default_apart(json_t *table)
{
    json_t *compatible = json_object_get(table, "compatible");
    for (size_t i = json_array_size(compatible); i-- > 0;) {
        json_t *choice = json_array_get(compatible, i);
        if (json_equal(json_object_get(choice, "name"), json_object_get(table, "default"))) {
            json_put(table, "own", choice);
            json_array_remove(compatible, i);
        }
    }
}

/* The rest of the page needs no database, so one that is down spoils only the picker. */
static void add_picker(const Visit *visit, json_t *data)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) result = visit_call(visit, "tables", &problem, "analysis", visit->parts[0], NULL);
    json_t *tables = json_object_get(result, "tables");
    size_t i;
    json_t *table;
    json_array_foreach (tables, i, table)
        set_default_apart(table);
    json_put(data, "picker", tables);
    json_put_text(data, "picker_error", problem ? problem->message : NULL);
}

static void keep_newest_versions(json_t *data)
{
    const json_t *all = json_object_get(data, "versions");
    json_t *newest = json_array();
    size_t older = json_array_size(all);
    while (older > 0 && json_array_size(newest) < MAX_VERSIONS)
        json_array_append(newest, json_array_get(all, --older));
    json_object_set_new(data, "versions", newest);
    json_object_set_new(data, "older_versions", json_integer((json_int_t)older));
}

/* The form's `fields`, one for each parameter. */
static void add_fields(json_t *data)
{
    json_t *fields = json_array(), *declaration;
    const char *name;
    json_object_foreach (json_object_get(json_object_get(data, "recipe"), "parameters"), name, declaration) {
        json_t *field = json_copy(declaration), *usual = json_object_get(declaration, "default");
        g_autofree char *spelled = json_line(usual);
        json_put_text(field, "name", name);
        json_put_text(field, "usual", json_text_or(declaration, "default", spelled));
        json_array_append_new(fields, field);
    }
    json_object_set_new(data, "has_form",
                        json_boolean(json_array_size(fields) || json_object_get(data, "cells")));
    json_object_set_new(data, "fields", fields);
}

/* The ledger has only a finding's first line, so its `detail` and its rows come from its job. */
static void add_detail(const Visit *visit, json_t *finding)
{
    g_autoptr(json_t) story = visit_call(visit, "job", NULL, "job", json_text(finding, "job"), NULL);
    size_t i;
    json_t *whole;
    json_array_foreach (json_object_get(story, "findings"), i, whole) {
        if (!g_str_has_prefix(json_text_or(whole, "message", ""), json_text_or(finding, "message", "")) ||
            g_strcmp0(json_text(whole, "guard"), json_text(finding, "guard")) != 0)
            continue;
        json_put_text(finding, "detail", json_text(whole, "message"));
        page_add_selected(finding, whole);
    }
}

/* Gives each dataset whose last run failed a `good_job`, so that its cell can link to the last good
 * report. */
static void add_good_jobs(json_t *data)
{
    size_t i;
    json_t *cell;
    json_array_foreach (json_object_get(data, "cells"), i, cell) {
        const json_t *state = json_object_get(json_object_get(data, "datasets"), json_text(cell, "dataset"));
        if (json_flag(state, "stale"))
            json_put_text(cell, "good_job", json_text(json_object_get(state, "last_good_run"), "job"));
    }
}

/* With many datasets the findings could push the report off the screen, so all but a few are `more_findings`.
 */
static void arrange_findings(const Visit *visit, json_t *data)
{
    json_t *first = json_array(), *more = json_array(), *finding;
    size_t i;
    json_array_foreach (json_object_get(data, "findings"), i, finding) {
        if (json_object_get(finding, "acknowledged"))
            continue;
        json_object_set_new(finding, "can_optimize",
                            json_boolean(code_is_optimizable(code_named(json_text(finding, "kind")))));
        gboolean is_shown = json_array_size(first) < MAX_FINDINGS;
        if (is_shown)
            add_detail(visit, finding);
        json_array_append(is_shown ? first : more, finding);
    }
    json_object_set_new(data, "findings", first);
    json_object_set_new(data, "more_findings", more);
}

gboolean page_analysis(Visit *visit, GError **error)
{
    const char *id = visit->parts[0];
    g_autoptr(json_t) data = visit_call(visit, "analysis", error, "analysis", id, NULL);
    if (!data)
        return FALSE;
    arrange_findings(visit, data);
    add_good_jobs(data);
    add_fields(data);
    add_reports(visit, data);
    keep_newest_versions(data);
    if (!visit->site->read_only && !visit_is_refresh(visit))
        add_picker(visit, data);
    visit_add_running(visit, data, id);
    json_put_text(data, "section", "analyses");
    return visit_render(visit, "analysis.html", data);
}
