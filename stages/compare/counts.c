#include "stages/compare/counts.h"

#include "report/document/markup.h"
#include "report/normal/printed.h"

static size_t count_values(const json_t *value)
{
    size_t count = json_is_number(value) || json_is_string(value), i;
    const char *key;
    json_t *child;
    json_array_foreach (value, i, child)
        count += count_values(child);
    json_object_foreach ((json_t *)value, key, child)
        count += json_is_array(child) || json_is_object(child) ? count_values(child) : 0;
    return count;
}

json_t *counts_of_page(const Document *page, const char *output, const char *data)
{
    json_int_t tables = 0, values = 0, text_values = 0, depth = 0;
    for (guint i = 0; i < page->figures->len; i++)
        values += (json_int_t)count_values(document_figure(page, i)->traces);
    for (guint i = 0; i < page->tokens->len; i++) {
        const Token *token = document_token(page, i);
        gboolean starts = token->kind == TOKEN_START_TAG;
        tables += starts && tag_is(token, "table");
        depth += tag_is(token, "table") ? (starts ? 1 : -1) : 0;
        values += starts && tag_is(token, "td");
        for (const char *at = token->text, *end = at + token->length;
             token->kind == TOKEN_TEXT && depth <= 0 && at < end; at++)
            if (g_ascii_isdigit(*at)) {
                text_values++;
                at += printed_read(at, end).length;
            }
    }
    return json_pack("{ss ss sI sI sI sI}", "output", output, "data", data, "charts",
                     (json_int_t)page->figures->len, "tables", tables, "values", values, "text_values",
                     text_values);
}
