#include "postgres/sql/placeholders.h"

#include <string.h>

#include "core/request/parameters.h"
#include "postgres/sql/tokens.h"

/* Whether the bracket opens a subscript, rather than ARRAY[...] or a row of one. */
static gboolean opens_subscript(const GArray *tokens, guint bracket)
{
    int before = tokens_get(tokens, bracket - 1)->kind;
    gboolean is_constructor = before == TOKEN(ARRAY) && tokens_get(tokens, bracket - 2)->kind != '.';
    return tokens_get(tokens, bracket)->kind == '[' && !is_constructor && before != '[' && before != ',';
}

static gboolean is_placeholder(const char *sql, const GArray *tokens, guint index)
{
    const SqlToken *colon = tokens_get(tokens, index), *word = tokens_get(tokens, index + 1);
    return colon->kind == ':' && word->start == colon->end && sql[word->end - 1] != '"' &&
           (word->kind == TOKEN(IDENT) || word->is_keyword) && !opens_subscript(tokens, colon->inside);
}

char *placeholders_fill(const char *sql, const json_t *declared, const json_t *values, json_t *met)
{
    ScanFailure failure = {0};
    g_autoptr(GArray) tokens =
        (met || json_object_size(declared)) && strchr(sql, ':') ? tokens_scan(sql, &failure) : NULL;
    /* The parser reports what cannot be scanned. */
    g_free(failure.message);
    GString *filled = g_string_new(NULL);
    guint copied = 0;
    for (guint i = 0; tokens && i < tokens->len; i++) {
        if (!is_placeholder(sql, tokens, i))
            continue;
        const SqlToken *colon = tokens_get(tokens, i), *word = tokens_get(tokens, i + 1);
        g_autofree char *name = g_strndup(sql + word->start, word->end - word->start);
        json_object_set(met, name, json_true());
        if (!json_object_get(declared, name))
            continue;
        g_autofree char *constant =
            parameter_as_sql(json_object_get(declared, name), json_object_get(values, name));
        g_string_append_len(filled, sql + copied, colon->start - copied);
        g_string_append(filled, constant);
        copied = word->end;
    }
    return g_string_free(g_string_append(filled, sql + copied), FALSE);
}
