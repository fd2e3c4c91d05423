#include "report/document/cursor.h"

#include <string.h>

enum {
    MAX_TEMPLATE_DEPTH = 50
};

static gboolean in_name(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

static char *past(const Cursor *cursor, const char *closing)
{
    char *from = MIN(cursor->at + 2, cursor->end);
    char *found = memmem(from, (size_t)(cursor->end - from), closing, strlen(closing));
    return found ? found + strlen(closing) : cursor->end;
}

char cursor_peek(Cursor *cursor)
{
    while (cursor->at < cursor->end) {
        if (g_ascii_isspace(*cursor->at))
            cursor->at++;
        else if (cursor->at[0] == '/' && (cursor->at[1] == '/' || cursor->at[1] == '*'))
            cursor->at = past(cursor, cursor->at[1] == '/' ? "\n" : "*/");
        else
            return *cursor->at;
    }
    return '\0';
}

static void move(Cursor *cursor, char *to)
{
    cursor->at = MIN(to, cursor->end);
    cursor->last = cursor->at[-1];
}

gboolean cursor_take(Cursor *cursor, const char *word)
{
    if (cursor_peek(cursor) != *word)
        return FALSE;
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || memcmp(cursor->at, word, length) != 0 ||
        (in_name(word[length - 1]) && in_name(cursor->at[length])))
        return FALSE;
    move(cursor, cursor->at + length);
    return TRUE;
}

static char *end_of_name(char *at)
{
    while (in_name(*at))
        at++;
    return at;
}

char *cursor_take_name(Cursor *cursor)
{
    char first = cursor_peek(cursor), *start = cursor->at;
    if (!in_name(first) || g_ascii_isdigit(first))
        return NULL;
    move(cursor, end_of_name(start));
    return g_strndup(start, (size_t)(cursor->at - start));
}

gboolean cursor_take_number(Cursor *cursor, double *number)
{
    char first = cursor_peek(cursor), *end;
    /* A leading zero makes it octal or hexadecimal. */
    if (!g_ascii_isdigit(first) || (first == '0' && g_ascii_isalnum(cursor->at[1])))
        return FALSE;
    *number = g_ascii_strtod(cursor->at, &end);
    if (in_name(*end))
        return FALSE;
    move(cursor, end);
    return TRUE;
}

/* A string or a regular expression, both of which end on their own line. */
static char *end_of_quoted(char *start, char *end)
{
    gboolean in_class = FALSE;
    for (char *at = start + 1; at < end && *at != '\n'; at++) {
        if (*at == *start && !in_class)
            return at + 1;
        if (*start == '/' && (*at == '[' || *at == ']'))
            in_class = *at == '[';
        at += *at == '\\';
    }
    return end;
}

static void skip_within(Cursor *cursor, int depth);

static char *end_of_template(Cursor inner, int depth)
{
    for (inner.at++; inner.at < inner.end && depth < MAX_TEMPLATE_DEPTH;) {
        if (*inner.at == '`')
            return inner.at + 1;
        int braces = inner.at[0] == '$' && inner.at[1] == '{';
        move(&inner, inner.at + 1 + (braces || *inner.at == '\\'));
        for (char next; braces && (next = cursor_peek(&inner)); skip_within(&inner, depth + 1))
            braces += (next == '{') - (next == '}');
    }
    return inner.end;
}

static void skip_within(Cursor *cursor, int depth)
{
    if (cursor_take(cursor, "return")) {
        cursor->last = ';';
        return;
    }
    char next = cursor_peek(cursor);
    if (next == '"' || next == '\'' || (next == '/' && strchr("(,=:[!&|?{};>+", cursor->last)))
        move(cursor, end_of_quoted(cursor->at, cursor->end));
    else if (next == '`')
        move(cursor, end_of_template(*cursor, depth));
    else
        move(cursor, in_name(next) ? end_of_name(cursor->at) : cursor->at + 1);
}

void cursor_skip(Cursor *cursor)
{
    skip_within(cursor, 0);
}
