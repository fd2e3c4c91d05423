#include "postgres/sql/tokens.h"

#include <pg_query.h>
#include <string.h>

typedef PgQuery__ScanResult Scan;

static void scan_free(Scan *scan)
{
    pg_query__scan_result__free_unpacked(scan, NULL);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

static Scan *scan_text(const char *text, ScanFailure *failure)
{
    PgQueryScanResult result = pg_query_scan(text);
    Scan *scan = NULL;
    if (result.error)
        *failure = (ScanFailure){g_strdup(result.error->message), result.error->cursorpos};
    else
        scan = pg_query__scan_result__unpack(NULL, result.pbuf.len, (const uint8_t *)result.pbuf.data);
    pg_query_free_scan_result(result);
    return scan;
}

/* Moves `place` on to the byte `start`. */
static void advance(SqlToken *place, const char *text, guint start)
{
    for (; place->start < start; place->start++) {
        guchar byte = (guchar)text[place->start];
        place->line += byte == '\n';
        place->column = byte == '\n' ? 1 : place->column + ((byte & 0xc0) != 0x80);
    }
}

void tokens_locate(const char *text, long before, int *line, int *column)
{
    SqlToken place = {.line = 1, .column = 1};
    advance(&place, text, (guint)(g_utf8_offset_to_pointer(text, before) - text));
    *line = place.line;
    *column = place.column;
}

static void pair_brackets(GArray *tokens)
{
    guint open = NO_TOKEN;
    for (guint i = 0; i < tokens->len; i++) {
        SqlToken *token = &g_array_index(tokens, SqlToken, i);
        token->partner = i;
        if ((token->kind == ')' || token->kind == ']') && open != NO_TOKEN) {
            token->partner = open;
            g_array_index(tokens, SqlToken, open).partner = i;
            open = tokens_get(tokens, open)->inside;
        }
        token->inside = open;
        if (token->kind == '(' || token->kind == '[')
            open = i;
    }
}

GArray *tokens_scan(const char *text, ScanFailure *failure)
{
    g_autoptr(Scan) scan = scan_text(text, failure);
    if (!scan)
        return NULL;
    GArray *tokens = g_array_sized_new(FALSE, FALSE, sizeof(SqlToken), (guint)scan->n_tokens);
    SqlToken place = {.line = 1, .column = 1};
    for (size_t i = 0; i < scan->n_tokens; i++) {
        const PgQuery__ScanToken *token = scan->tokens[i];
        if (token->token == TOKEN(SQL_COMMENT) || token->token == TOKEN(C_COMMENT))
            continue;
        advance(&place, text, (guint)token->start);
        place.kind = (int)token->token;
        place.end = (guint)token->end;
        place.is_keyword = token->keyword_kind != PG_QUERY__KEYWORD_KIND__NO_KEYWORD;
        g_array_append_val(tokens, place);
    }
    pair_brackets(tokens);
    return tokens;
}

const SqlToken *tokens_get(const GArray *tokens, guint index)
{
    static const SqlToken NONE = {.partner = NO_TOKEN, .inside = NO_TOKEN};
    return index < tokens->len ? &g_array_index(tokens, SqlToken, index) : &NONE;
}

guint tokens_find(const GArray *tokens, gint64 byte)
{
    guint low = 0, high = tokens->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (tokens_get(tokens, middle)->start <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

gboolean tokens_is_plain_name(const char *word)
{
    if (!*word || g_ascii_isdigit(*word) || word[strspn(word, "abcdefghijklmnopqrstuvwxyz_0123456789")])
        return FALSE;
    /* The server may be newer than our parser. system_user is the only word that has become reserved after
     * version 15, so it is always quoted. */
    if (g_str_equal(word, "system_user"))
        return FALSE;
    ScanFailure failure = {0};
    g_autoptr(Scan) scan = scan_text(word, &failure);
    g_free(failure.message);
    return scan && scan->tokens[0]->keyword_kind <= PG_QUERY__KEYWORD_KIND__UNRESERVED_KEYWORD;
}
