#include "report/document/literal.h"

#include <math.h>
#include <string.h>

#include "report/document/typed_array.h"

enum {
    MAX_DEPTH = 100
};

static gboolean take_hex(const char **at, int digits, gunichar *code)
{
    *code = 0;
    for (int i = 0; i < digits; i++, ++*at) {
        if (!g_ascii_isxdigit(**at))
            return FALSE;
        *code = *code * 16 + (gunichar)g_ascii_xdigit_value(**at);
    }
    return TRUE;
}

/* `*at` is just past a backslash. */
static gboolean take_escape(const char **at, GString *text)
{
    static const char LETTERS[] = "bfnrtv\\/'\"", MEANINGS[] = "\b\f\n\r\t\v\\/'\"";
    char letter = *(*at)++;
    const char *plain = letter ? strchr(LETTERS, letter) : NULL;
    gunichar code = plain ? (gunichar)MEANINGS[plain - LETTERS] : 0, low;
    if (!plain && !((letter == 'u' || letter == 'x') && take_hex(at, letter == 'u' ? 4 : 2, &code)))
        return FALSE;
    if (code >= 0xd800 && code < 0xdc00 && (*at)[0] == '\\' && (*at)[1] == 'u') {
        *at += 2;
        if (!take_hex(at, 4, &low) || low < 0xdc00 || low > 0xdfff)
            return FALSE;
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    }
    g_string_append_unichar(text, code);
    return TRUE;
}

/* NULL unless it is UTF-8 without a NUL. */
static json_t *read_string(Cursor *cursor)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char stops[] = {*cursor->at, '\\', '\n', '\r', '\0'};
    for (const char *at = cursor->at + 1;;) {
        size_t length = strcspn(at, stops);
        g_string_append_len(text, at, (gssize)length);
        at += length;
        if (at < cursor->end && *at == stops[0]) {
            cursor->at += at + 1 - cursor->at;
            cursor->last = *at;
            return strlen(text->str) == text->len ? json_string(text->str) : NULL;
        }
        if (at >= cursor->end || *at++ != '\\' || !take_escape(&at, text))
            return NULL;
    }
}

static gboolean at_string(Cursor *cursor)
{
    char next = cursor_peek(cursor);
    return next == '"' || next == '\'';
}

static json_t *read_array(Cursor *cursor, LiteralScope *scope)
{
    g_autoptr(json_t) array = json_array();
    while (!cursor_take(cursor, "]"))
        if (json_array_append_new(array, literal_read(cursor, scope)) != 0 ||
            (!cursor_take(cursor, ",") && cursor_peek(cursor) != ']'))
            return NULL;
    return g_steal_pointer(&array);
}

static json_t *read_object(Cursor *cursor, LiteralScope *scope)
{
    g_autoptr(json_t) object = json_object();
    while (!cursor_take(cursor, "}")) {
        g_autofree char *bare = cursor_take_name(cursor);
        g_autoptr(json_t) key = bare ? json_string(bare) : at_string(cursor) ? read_string(cursor) : NULL;
        /* Refuse a repeated key. Its first value would be lost, and so would never be compared. */
        if (!key || json_object_get(object, json_string_value(key)) || !cursor_take(cursor, ":") ||
            json_object_set_new(object, json_string_value(key), literal_read(cursor, scope)) != 0 ||
            (!cursor_take(cursor, ",") && cursor_peek(cursor) != '}'))
            return NULL;
    }
    json_t *list = typed_array_expand(object, &scope->budget);
    return list ? list : g_steal_pointer(&object);
}

static json_t *read_parsed(Cursor *cursor, LiteralScope *scope)
{
    g_autoptr(json_t) string = literal_read(cursor, scope);
    if (!json_is_string(string) || !cursor_take(cursor, ")"))
        return NULL;
    g_autofree char *text = g_strdup(json_string_value(string));
    Cursor inner = {.at = text, .end = text + strlen(text)};
    g_autoptr(json_t) value = literal_read(&inner, scope);
    return cursor_peek(&inner) ? NULL : g_steal_pointer(&value);
}

static json_t *read_variable(Cursor *cursor, LiteralScope *scope)
{
    g_autofree char *name = cursor_take_name(cursor);
    const json_t *variable = name ? json_object_get(scope->variables, name) : NULL;
    json_t *value = json_array_get(variable, 0);
    scope->budget -= json_integer_value(json_array_get(variable, 1));
    scope->variables_used++;
    while (value && cursor_take(cursor, ".")) {
        g_autofree char *member = cursor_take_name(cursor);
        value = member ? json_object_get(value, member) : NULL;
    }
    return json_incref(value);
}

static json_t *read_value(Cursor *cursor, LiteralScope *scope)
{
    double number, sign = cursor_take(cursor, "-") ? -1 : 1;
    if (cursor_take_number(cursor, &number))
        return number_value(sign * number);
    if (cursor_take(cursor, "Infinity"))
        return number_value(sign * INFINITY);
    if (sign < 0)
        return NULL;
    if (at_string(cursor))
        return read_string(cursor);
    if (cursor_take(cursor, "["))
        return read_array(cursor, scope);
    if (cursor_take(cursor, "{"))
        return read_object(cursor, scope);
    if (cursor_take(cursor, "null") || cursor_take(cursor, "NaN"))
        return json_null();
    if (cursor_take(cursor, "true"))
        return json_true();
    if (cursor_take(cursor, "false"))
        return json_false();
    return cursor_take(cursor, "JSON.parse(") ? read_parsed(cursor, scope) : read_variable(cursor, scope);
}

json_t *literal_read(Cursor *cursor, LiteralScope *scope)
{
    if (scope->depth >= MAX_DEPTH || --scope->budget < 0)
        return NULL;
    scope->depth++;
    g_autoptr(json_t) value = read_value(cursor, scope);
    scope->depth--;
    return scope->budget < 0 ? NULL : g_steal_pointer(&value);
}
