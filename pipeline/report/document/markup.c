#include "report/document/markup.h"

#include <string.h>

/* Inside these a browser sees no tags. */
static const struct {
    const char *name;
    TokenKind content;
} RAW_ELEMENTS[] = {{"script", TOKEN_SCRIPT}, {"style", TOKEN_STYLE},  {"title", TOKEN_TEXT},
                    {"textarea", TOKEN_TEXT}, {"xmp", TOKEN_TEXT},     {"iframe", TOKEN_TEXT},
                    {"noscript", TOKEN_TEXT}, {"noembed", TOKEN_TEXT}, {"noframes", TOKEN_TEXT},
                    {"plaintext", TOKEN_TEXT}};

static gboolean ends_name(char c)
{
    return g_ascii_isspace(c) || c == '/' || c == '>';
}

static char *skip_spaces(char *at, const char *end)
{
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

static char *skip_tag_name(char *tag, const char *end)
{
    char *at = tag + 2;
    while (at < end && !ends_name(*at))
        at++;
    return at;
}

/* Reads the attribute at or after `*cursor`. At the tag's ">" or the end, it stops there and gives FALSE. */
static gboolean next_attribute(char **cursor, char *end, Token *name, Token *value)
{
    char *at = *cursor;
    while (at < end && (g_ascii_isspace(*at) || *at == '/'))
        at++;
    *cursor = at;
    if (at == end || *at == '>')
        return FALSE;
    for (name->text = at++; at < end && !ends_name(*at) && *at != '=';)
        at++;
    name->length = (guint32)(at - name->text);
    *cursor = at = skip_spaces(at, end);
    *value = (Token){.text = at};
    if (at == end || *at != '=')
        return TRUE;
    at = skip_spaces(at + 1, end);
    gboolean quoted = at < end && (*at == '"' || *at == '\'');
    const char *quote = at;
    for (value->text = at += quoted;
         at < end && (quoted ? *at != *quote : !g_ascii_isspace(*at) && *at != '>');)
        at++;
    value->length = (guint32)(at - value->text);
    *cursor = at + (quoted && at < end);
    return TRUE;
}

gboolean tag_is(const Token *tag, const char *name)
{
    size_t start = tag->kind == TOKEN_END_TAG ? 2 : 1, length = strlen(name);
    return (tag->kind == TOKEN_START_TAG || tag->kind == TOKEN_END_TAG) && tag->length > start + length &&
           ends_name(tag->text[start + length]) && g_ascii_strncasecmp(tag->text + start, name, length) == 0;
}

gboolean tag_attribute(const Token *tag, const char *name, Token *value)
{
    char *end = tag->text + tag->length, *at = skip_tag_name(tag->text, end);
    for (Token found; next_attribute(&at, end, &found, value);)
        if (found.length == strlen(name) && g_ascii_strncasecmp(found.text, name, found.length) == 0)
            return TRUE;
    return FALSE;
}

static char *end_of_tag(char *tag, char *end)
{
    char *at = skip_tag_name(tag, end);
    for (Token name, value; next_attribute(&at, end, &name, &value);)
        continue;
    return at + (at < end);
}

static char *end_of_comment(char *comment, char *end)
{
    gboolean dashed = g_str_has_prefix(comment, "<!--");
    for (char *at = comment + 2; (at = memchr(at, '>', (size_t)(end - at))); at++)
        if (!dashed || memcmp(at - 2, "--", 2) == 0 || (at >= comment + 7 && memcmp(at - 3, "--!", 3) == 0))
            return at + 1;
    return end;
}

static char *end_of_raw_text(char *at, char *end, const char *name)
{
    size_t length = strlen(name);
    for (; !g_str_equal(name, "plaintext") && (at = memchr(at, '<', (size_t)(end - at))); at++)
        if (at[1] == '/' && g_ascii_strncasecmp(at + 2, name, length) == 0 && ends_name(at[2 + length]))
            return at;
    return end;
}

static TokenKind kind_at(const char *at)
{
    if (*at != '<')
        return TOKEN_TEXT;
    if (at[1] == '/')
        return g_ascii_isalpha(at[2]) ? TOKEN_END_TAG : TOKEN_COMMENT;
    return g_ascii_isalpha(at[1])         ? TOKEN_START_TAG
           : at[1] == '!' || at[1] == '?' ? TOKEN_COMMENT
                                          : TOKEN_TEXT;
}

static char *end_of_text(char *at, char *end)
{
    while ((at = memchr(at + 1, '<', (size_t)(end - at - 1))))
        if (kind_at(at) != TOKEN_TEXT)
            return at;
    return end;
}

static char *add(GArray *tokens, TokenKind kind, char *start, char *end)
{
    Token token = {.text = start, .length = (guint32)(end - start), .kind = kind};
    if (token.length)
        g_array_append_val(tokens, token);
    return end;
}

static char *add_start_tag(GArray *tokens, char *at, char *end)
{
    at = add(tokens, TOKEN_START_TAG, at, end_of_tag(at, end));
    const Token *tag = &g_array_index(tokens, Token, tokens->len - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(RAW_ELEMENTS); i++)
        if (tag_is(tag, RAW_ELEMENTS[i].name))
            return add(tokens, RAW_ELEMENTS[i].content, at, end_of_raw_text(at, end, RAW_ELEMENTS[i].name));
    return at;
}

GArray *markup_split(char *source, size_t size)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    for (char *at = source, *end = source + size; at < end;) {
        TokenKind kind = kind_at(at);
        if (kind == TOKEN_START_TAG)
            at = add_start_tag(tokens, at, end);
        else
            at = add(tokens, kind, at,
                     (kind == TOKEN_TEXT      ? end_of_text
                      : kind == TOKEN_COMMENT ? end_of_comment
                                              : end_of_tag)(at, end));
    }
    return tokens;
}
