/* assay replay: reruns a job from its stored inputs, and says whether its verdict holds. */
#include "core/job/reasons.h"
#include "front/cli/commands.h"
#include "service/audit/problem.h"

static void print_verdict(const char *label, const json_t *verdict)
{
    cli_print("%s: %s", label, json_text(verdict, "verdict"));
    if (json_text(verdict, "stage"))
        cli_print(" at %s", json_text(verdict, "stage"));
    size_t i;
    json_t *code;
    json_array_foreach (json_object_get(verdict, "codes"), i, code)
        cli_print("%s %s", i ? "," : ":", json_string_value(code));
    if (json_text(verdict, "comparison"))
        cli_print("; comparison %s", json_text(verdict, "comparison"));
    cli_print("\n");
}

static void print_runtime_changes(json_t *recorded, const json_t *replayed)
{
    const char *name;
    json_t *version;
    json_object_foreach (recorded, name, version)
        if (json_is_string(version) && !json_equal(version, json_object_get(replayed, name)))
            cli_print("runtime: %s was %s, and is now %s\n", name, json_string_value(version),
                      json_text_or(replayed, name, "missing"));
}

static void print_trial(const json_t *trial)
{
    const char *reports = json_text(trial, "reports");
    cli_print("trial %s: %s\n", json_text(trial, "name"),
              g_str_equal(reports, "identical")    ? "the same reports, byte for byte"
              : g_str_equal(reports, "same_facts") ? "other bytes, but the same facts"
              : g_str_equal(reports, "kept")       ? "not run again; its stored reports were used"
                                                   : "THE REPORTS DIFFER from the recorded ones");
    size_t i;
    json_t *change;
    json_array_foreach (json_object_get(trial, "changes"), i, change)
        cli_print("  %s\n", json_text(change, "text"));
}

void print_replay(G_GNUC_UNUSED const Call *call, const json_t *report)
{
    const json_t *recorded = json_object_get(report, "recorded");
    const json_t *replayed = json_object_get(report, "replayed");
    gboolean holds = json_flag(report, "holds");
    g_autofree char *problems = problems_text(json_object_get(report, "problems"));
    cli_print("%s: job %s: %s\n%s",
              holds      ? "HOLDS"
              : replayed ? "DOES NOT HOLD"
                         : "NOT REPLAYED",
              json_text(report, "job"), json_text(report, "message"), problems);
    if (!replayed)
        return;
    print_verdict("recorded", recorded);
    print_verdict("replayed", replayed);
    print_runtime_changes(json_object_get(recorded, "runtime"), json_object_get(replayed, "runtime"));
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(report, "trials"), i, item)
        print_trial(item);
    g_autoptr(GString) reasons = g_string_new(NULL);
    json_array_foreach (holds ? NULL : json_object_get(report, "reasons"), i, item)
        reasons_append_note(reasons, "reason", json_text(replayed, "stage"), item);
    cli_print("%s", reasons->str);
    if (json_text(report, "kept"))
        cli_print("kept: %s\n", json_text(report, "kept"));
}
