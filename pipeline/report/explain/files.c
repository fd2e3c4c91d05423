#include "report/explain/files.h"

#include "report/explain/explain.h"

json_t *compare_files(const char *a, const char *b, const Rules *rules, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(Document) current = document_load(a, DOCUMENT_MAX_MB, &problem);
    Document *candidate = current ? document_load(b, DOCUMENT_MAX_MB, &problem) : NULL;
    if (!candidate) {
        g_set_error_literal(error, ASSAY_ERROR, OUTCOME_USAGE, problem->message);
        return NULL;
    }
    g_autoptr(Verdict) verdict = verdict_new(g_steal_pointer(&current), candidate, rules);
    if (!verdict->differences->len)
        return json_pack("{ss s[]}", "comparison", "matched", "reasons");
    g_autoptr(Explanation) explanation = explain(verdict, rules, b, "A", "B");
    g_autofree char *message = g_strdup_printf("%s is not the same report as %s%s", b, a, explanation->lines);
    json_t *reason = code_note(explanation->code, AS_REASON, message);
    explanation_attach(explanation, b, reason);
    return json_pack("{ss s[o]}", "comparison", "different", "reasons", reason);
}
