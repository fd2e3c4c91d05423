/* The compare operation: the judge alone, on two files. */
#include "core/job/reasons.h"
#include "report/explain/files.h"
#include "service/operations/functions.h"

/* The same upper bound as the tolerance has in the settings. */
#define MAX_TOLERANCE 0.5

json_t *op_compare(Call *call, GError **error)
{
    g_autoptr(Settings) defaults = settings_new_default();
    Rules rules = rules_from(defaults);
    rules.ignore_order = call_flag(call, "ignore_order");
    rules.exact_whole_numbers = !call_flag(call, "inexact_whole_numbers");
    const char *tolerance = call_text(call, "tolerance");
    char *end = NULL;
    if (tolerance)
        rules.tolerance = g_ascii_strtod(tolerance, &end);
    if (tolerance &&
        (end == tolerance || *end || !(rules.tolerance >= 0 && rules.tolerance <= MAX_TOLERANCE)))
        return refuse(error, OUTCOME_USAGE,
                      "--tolerance takes a number from 0 to %g, such as 0.01 for 1%%, not \"%s\"",
                      MAX_TOLERANCE, tolerance);

    json_t *result = compare_files(call_text(call, "a"), call_text(call, "b"), &rules, error), *reason;
    g_autoptr(GString) text = g_string_new(NULL);
    size_t i;
    json_array_foreach (json_object_get(result, "reasons"), i, reason)
        reasons_append_note(text, "DIFFERENT", NULL, reason);
    call->outcome = text->len ? OUTCOME_REJECT : OUTCOME_OK;
    call_say(call, "%s", text->len ? text->str : "SAME: the two files are the same report\n");
    return result;
}
