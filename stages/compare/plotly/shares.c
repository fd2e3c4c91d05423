#include "stages/compare/plotly/shares.h"

#include <string.h>

static gboolean is_printed(const Trace *trace, const Share *share)
{
    const char *template = json_text_or(trace->json, "texttemplate", "");
    return (*template ? strstr(template, share->field)
                      : strstr(json_text_or(trace->json, "textinfo", ""), share->flag)) != NULL;
}

/* Plotly says what each share is of only when it prints several. */
void shares_add(Trace *trace, Draft *draft, const Share *shares, size_t count)
{
    guint printed = 0;
    for (size_t i = 0; i < count; i++)
        printed += is_printed(trace, &shares[i]);
    for (size_t i = 0; printed && i < count; i++) {
        Value value = value_of_number(printed == 1 ? "printed share" : shares[i].flag,
                                      mark_number(&draft->mark) / shares[i].whole);
        value.optional = TRUE;
        if (is_printed(trace, &shares[i]))
            draft_add(trace, draft, value);
    }
}
