#include "stages/compare/plotly/shares.h"

#include <string.h>

static gboolean is_printed(const Trace *trace, const Share *share)
{
    const char *template = json_text_or(trace->json, "texttemplate", "");
    const char *flags =
        json_text_or(trace->json, "textinfo", g_str_equal(trace->type, "funnelarea") ? "percent" : "");
    return (*template ? strstr(template, share->field) : strstr(flags, share->flag)) != NULL;
}

void shares_add(Trace *trace, Draft *draft, const Share *shares, size_t count)
{
    for (const Share *share = shares; share < shares + count; share++) {
        Value value = value_of_number(share->flag, mark_number(&draft->mark) / share->whole);
        value.optional = value.is_share = TRUE;
        if (is_printed(trace, share))
            draft_add(trace, draft, value);
    }
}
