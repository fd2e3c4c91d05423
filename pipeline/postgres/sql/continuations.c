/* PostgreSQL joins two quoted strings that have a line break between them, even with `--` comments there too.
 * libpg_query, which makes a token of each comment, does not. It would also miss that the second part of an
 * E'' string takes backslashes, and so read a string's text as SQL and SQL as a string's text. So those
 * comments are removed before it sees the text. Finding them takes only the rules for quotes and comments. */
#include <string.h>

#include "postgres/sql/reading.h"

#define LINE_BREAKS "\r\n"

static gboolean starts_name(char c)
{
    return g_ascii_isalpha(c) || c == '_' || (guchar)c >= 0x80;
}

static gboolean starts_line_comment(const char *at)
{
    return at[0] == '-' && at[1] == '-';
}

static const char *past_block_comment(const char *at)
{
    int depth = 0;
    do {
        int change = at[0] == '/' && at[1] == '*' ? 1 : at[0] == '*' && at[1] == '/' ? -1 : 0;
        depth += change;
        at += change ? 2 : 1;
    } while (depth > 0 && *at);
    return at;
}

/* A dollar sign that opens no $tag$ string is passed alone. */
static const char *past_dollar_string(const char *at)
{
    const char *last = at + 1;
    while (starts_name(*last) || (last > at + 1 && g_ascii_isdigit(*last)))
        last++;
    if (*last != '$')
        return at + 1;
    size_t size = (size_t)(last + 1 - at);
    for (const char *end = last + 1; (end = strchr(end, '$')); end++)
        if (strncmp(end, at, size) == 0)
            return end + size;
    return strchr(at, '\0');
}

/* `at` is an opening quote of either kind. */
static const char *past_quoted(const char *at, gboolean backslashes)
{
    char quote = *at++;
    for (; *at; at++) {
        if ((backslashes && *at == '\\' && at[1]) || (*at == quote && at[1] == quote))
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return at;
}

static const char *past_other_token(const char *at)
{
    if (starts_line_comment(at))
        return at + strcspn(at, LINE_BREAKS);
    if (at[0] == '/' && at[1] == '*')
        return past_block_comment(at);
    if (*at == '"')
        return past_quoted(at, FALSE);
    if (*at == '$')
        return past_dollar_string(at);
    if (!starts_name(*at))
        return at + 1;
    while (starts_name(*at) || g_ascii_isdigit(*at) || *at == '$')
        at++;
    return at;
}

/* The quote that continues a string which ended just before `at`, or NULL. */
static const char *find_continuation(const char *at)
{
    gboolean line_broken = FALSE;
    for (; g_ascii_isspace(*at) || *at == '\v' || starts_line_comment(at); at = past_other_token(at))
        line_broken |= strchr(LINE_BREAKS, *at) != NULL;
    return line_broken && *at == '\'' ? at : NULL;
}

/* Copies the string that opens at the quote `at`, with all its continuations, and returns its end. */
static const char *copy_string(GString *copy, const char *at, gboolean backslashes)
{
    for (;;) {
        const char *end = past_quoted(at, backslashes), *next = find_continuation(end);
        g_string_append_len(copy, at, end - at);
        if (!next)
            return end;
        for (at = end; at < next; at = past_other_token(at))
            if (!starts_line_comment(at))
                g_string_append_c(copy, *at);
    }
}

char *sql_without_comments_in_strings(const char *text)
{
    GString *copy = g_string_new(NULL);
    for (const char *at = text; *at;) {
        gboolean escaped = g_ascii_toupper(at[0]) == 'E' && at[1] == '\'';
        if (escaped)
            g_string_append_c(copy, *at++);
        if (*at == '\'') {
            at = copy_string(copy, at, escaped);
            continue;
        }
        const char *end = past_other_token(at);
        g_string_append_len(copy, at, end - at);
        at = end;
    }
    return g_string_free(copy, FALSE);
}
