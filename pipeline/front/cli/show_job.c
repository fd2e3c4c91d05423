#include "core/base/outcome.h"
#include "core/base/text.h"
#include "front/cli/cli.h"
#include "front/cli/entries.h"
#include "front/cli/show.h"

static void show_origin(const json_t *story)
{
    const json_t *analysis = json_object_get(story, "analysis");
    g_autofree char *time = entries_time(json_text(story, "received_at"));
    g_autofree char *sender = entries_sender(story);
    g_autofree char *sent =
        g_strdup_printf("%s UTC, from %s, as %s", time, sender, json_text_or(story, "name", "?"));
    cli_print("%s %s: %s\n", json_text_or(story, "kind", "job"), json_text_or(story, "job", "?"),
              json_text_or(story, "status", "?"));
    show_field("title", json_text(story, "title"));
    if (analysis)
        cli_print("analysis: %s, version %d\n", json_text_or(analysis, "id", "?"),
                  (int)json_count(analysis, "version"));
    show_field("received", sent);
    show_field("reason", json_text(story, "reason"));
    show_field("now", json_text(story, "progress"));
}

/* An object of single values, as "key value, key value". */
static void show_pairs(const char *label, json_t *object)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        g_autofree char *shown = json_as_text(value);
        g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", key, shown);
    }
    show_field(label, text->str);
}

static char *describe_seconds(const json_t *holder)
{
    return json_object_get(holder, "seconds") ? g_strdup_printf("%.3f", json_double(holder, "seconds"))
                                              : g_strdup("-");
}

static const char *describe_ending(const json_t *stage)
{
    if (!json_object_get(stage, "seconds"))
        return "running";
    if (!json_object_get(stage, "exit"))
        return "ended";
    gint64 exit = json_count(stage, "exit");
    return exit == OUTCOME_OK ? "passed" : exit == OUTCOME_REJECT ? "rejected" : "error";
}

static void show_stages(const json_t *stages)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "STAGE", "STARTED (UTC)", "SECONDS", "RESULT", NULL);
    size_t i;
    json_t *stage;
    json_array_foreach (stages, i, stage) {
        g_autofree char *time = entries_time(json_text(stage, "started_at"));
        g_autofree char *seconds = describe_seconds(stage);
        cli_table_add(rows, json_text_or(stage, "name", "?"), time, seconds, describe_ending(stage), NULL);
    }
    cli_print("\n");
    cli_print_table(rows);
}

static void show_trials(const json_t *trials)
{
    g_autoptr(GPtrArray) rows = cli_table_new();
    cli_table_add(rows, "TRIAL", "RECIPE", "ROWS", "SCRIPT", "SECONDS", "DATA", NULL);
    size_t i;
    json_t *trial;
    json_array_foreach (trials, i, trial) {
        g_autofree char *count =
            json_object_get(trial, "rows") ? text_count(json_count(trial, "rows")) : g_strdup("-");
        g_autofree char *seconds = describe_seconds(trial);
        cli_table_add(rows, json_text_or(trial, "name", "?"), json_text_or(trial, "recipe", "?"), count,
                      json_text_or(trial, "status", "-"), seconds, json_text_or(trial, "data", ""), NULL);
    }
    cli_print("\n");
    cli_print_table(rows);
}

/* Prints each distinct query once, under the first trial that has it. */
static void show_queries(const json_t *trials)
{
    json_auto_t *shown = json_object();
    size_t i, j;
    json_t *trial, *input;
    json_array_foreach (trials, i, trial) {
        json_array_foreach (json_object_get(trial, "inputs"), j, input) {
            const char *sql = json_text_or(input, "sql", "");
            g_autofree char *label =
                g_strdup_printf("%s, for the trial %s", json_text_or(input, "filename", "?"),
                                json_text_or(trial, "name", "?"));
            if (!json_object_get(shown, sql))
                show_block(label, sql);
            json_object_set(shown, sql, json_true());
        }
    }
}

void show_job(const json_t *story, const char *ending)
{
    const json_t *stages = json_object_get(story, "stages"), *trials = json_object_get(story, "trials");
    show_origin(story);
    show_pairs("database", json_object_get(story, "database"));
    show_field("snapshot", json_text(story, "snapshot_time"));
    show_field("assay", json_text(story, "assay_version"));
    show_pairs("runtime", json_object_get(story, "runtime"));
    if (stages)
        show_stages(stages);
    if (trials)
        show_trials(trials);
    show_queries(trials);
    if (json_text(story, "sql"))
        show_block("query", json_text(story, "sql"));
    if (ending)
        cli_print("\n%s", ending);
    if (json_flag(story, "pruned"))
        cli_print("Some of its files are gone. `assay verify` says whether `assay gc` freed them.\n");
}
