#include "core/request/parameters.h"
#include "core/request/recipe.h"
#include "core/request/tables.h"
#include "front/cli/cli.h"
#include "front/cli/entries.h"
#include "front/cli/show.h"
#include "service/client/client.h"

static void show_heading(const json_t *version)
{
    g_autofree char *tables = tables_describe(json_object_get(version, "tables"));
    cli_print("analysis: %s, version %d\n", json_text_or(version, "id", "?"),
              (int)json_count(version, "version"));
    show_field("name", json_text(version, "name"));
    show_field("title", json_text(version, "title"));
    show_field("description", json_text(version, "description"));
    show_field("question", json_text(version, "question"));
    show_field("runs on", tables);
    json_auto_t *defaults = parameters_defaults(json_object_get(version, "parameters"));
    g_autofree char *values = parameters_describe(defaults);
    g_autoptr(GString) tags = g_string_new(NULL);
    size_t i;
    json_t *tag;
    json_array_foreach (json_object_get(version, "tags"), i, tag)
        g_string_append_printf(tags, "%s%s", i ? ", " : "", json_string_value(tag));
    show_field("tags", tags->str);
    show_field("schedule", json_text(version, "schedule"));
    show_field("time zone", json_text_or(version, "timezone", "UTC"));
    show_field("parameters", values);
}

static void show_optimization(const json_t *version)
{
    const json_t *note = json_object_get(version, "optimization_note");
    if (!note)
        return;
    g_autoptr(GString) sizes = g_string_new(NULL);
    client_append_sizes(sizes, note);
    cli_print("\nv%d is a rewrite of v%d, saved by job %s\n", (int)json_count(version, "version"),
              (int)json_count(note, "base_version"), json_text_or(note, "job", "?"));
    show_field("  for", json_text(note, "finding"));
    show_field("  note", json_text(note, "note"));
    show_field("  comparison", json_text(note, "comparison"));
    cli_print("%s%s", sizes->len ? "  " : "", sizes->str);
}

void show_version(const json_t *stored)
{
    g_autoptr(Recipe) recipe = recipe_from_json(stored);
    g_autofree char *time = entries_time(json_text(stored, "updated_at"));
    show_heading(stored);
    show_field("saved (UTC)", time);
    for (guint i = 0; i < recipe->outputs->len; i++)
        show_field("output", recipe->outputs->pdata[i]);
    show_optimization(stored);
    for (guint i = 0; i < recipe->inputs->len; i++) {
        const RecipeInput *input = recipe->inputs->pdata[i];
        show_block(input->filename, input->sql);
    }
    show_block("script", recipe->script);
}

static void show_freshness(const json_t *analysis)
{
    const json_t *last = json_object_get(analysis, "last_run");
    const json_t *good = json_object_get(analysis, "last_good_run");
    g_autofree char *time = entries_time(json_text(good, "time"));
    size_t i;
    json_t *path;
    json_array_foreach (json_object_get(analysis, "latest"), i, path)
        show_field("latest report", json_string_value(path));
    if (good)
        cli_print("last good run: %s UTC, job %s\n", time, json_text_or(good, "job", "?"));
    if (json_flag(analysis, "stale"))
        cli_print("STALE: a later run failed (%s); see `assay show %s`\n", json_text_or(last, "code", "?"),
                  json_text_or(last, "job", "?"));
}

static void show_versions(const json_t *versions)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "VERSION", "SAVED (UTC)", "RUNS ON", "TITLE", NULL);
    size_t i;
    json_t *version;
    json_array_foreach (versions, i, version) {
        g_autofree char *number = g_strdup_printf("v%d", (int)json_count(version, "version"));
        g_autofree char *time = entries_time(json_text(version, "updated_at"));
        g_autofree char *tables = tables_describe(json_object_get(version, "tables"));
        cli_table_add(rows, number, time, tables, json_text_or(version, "title", ""), NULL);
    }
    cli_print("\n");
    cli_print_table(rows);
    json_array_foreach (versions, i, version)
        show_optimization(version);
}

void show_analysis(const json_t *analysis)
{
    show_heading(json_object_get(analysis, "recipe"));
    if (json_flag(analysis, "archived"))
        cli_print("ARCHIVED: `assay restore` brings it back\n");
    show_freshness(analysis);
    size_t i;
    json_t *finding;
    json_array_foreach (json_object_get(analysis, "findings"), i, finding) {
        g_autofree char *text = g_strdup_printf(
            "%s (%s%s%s)", json_text_or(finding, "message", ""), json_text_or(finding, "kind", ""),
            json_text(finding, "dataset") ? ", on the dataset " : "", json_text_or(finding, "dataset", ""));
        show_field(json_object_get(finding, "acknowledged") ? "acknowledged finding" : "open finding", text);
    }
    show_versions(json_object_get(analysis, "versions"));
    cli_print("\n");
    entries_print(json_object_get(analysis, "jobs"));
    cli_print("\n`assay show %s %d` prints the recipe, and `assay log %s` lists every job.\n",
              json_text(analysis, "id"), (int)json_count(analysis, "version"), json_text(analysis, "id"));
}
