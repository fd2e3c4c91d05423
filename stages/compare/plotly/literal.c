#include "stages/compare/plotly/literal.h"

#include <math.h>
#include <string.h>

#include "stages/compare/plotly/typed_array.h"

enum {
    DEEPEST = 64,
    OBJECT_COST = 6, /* in numbers, by the memory that it takes */
    REPLACEMENT_CHARACTER = 0xfffd
};

static const char *skip_past(const char *at, const char *text)
{
    for (; *at; at++)
        if (strncmp(at, text, strlen(text)) == 0)
            return at + strlen(text);
    return at;
}

static void skip_space(Source *source)
{
    for (;;) {
        const char *at = source->at;
        if (g_ascii_isspace(*at))
            source->at++;
        else if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            source->at = skip_past(at + 2, at[1] == '/' ? "\n" : "*/");
        else
            return;
    }
}

gboolean source_take(Source *source, const char *text)
{
    skip_space(source);
    size_t length = strlen(text);
    if (strncmp(source->at, text, length) != 0)
        return FALSE;
    source->at += length;
    return TRUE;
}

char *source_take_name(Source *source)
{
    skip_space(source);
    const char *start = source->at;
    while (g_ascii_isalnum(*source->at) || *source->at == '_' || *source->at == '$')
        source->at++;
    return source->at > start ? g_strndup(start, (size_t)(source->at - start)) : NULL;
}

static gboolean is_quote(char character)
{
    return character == '"' || character == '\'' || character == '`';
}

/* The closing quote; or, as a regular expression may hold a lone quote, the end of the line. */
static const char *string_end(const char *opening)
{
    const char *at = opening + 1;
    while (*at && *at != *opening && (*at != '\n' || *opening == '`'))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

void source_skip(Source *source)
{
    g_autofree char *name = source_take_name(source);
    if (!name && is_quote(*source->at))
        source->at = string_end(source->at);
    if (!name && *source->at)
        source->at++;
}

static gunichar take_hex(const char **at, int digits)
{
    gunichar code = 0;
    for (; digits > 0 && g_ascii_isxdigit(**at); digits--)
        code = code * 16 + (gunichar)g_ascii_xdigit_value(*(*at)++);
    return code;
}

/* `at` follows the backslash. Returns where the escape ends. */
static const char *append_escape(GString *text, const char *at)
{
    char kind = *at++;
    if (kind != 'u' && kind != 'x') {
        g_string_append_c(text, kind == 'n' ? '\n' : strchr("trbf", kind) ? ' ' : kind);
        return at;
    }
    gunichar code = take_hex(&at, kind == 'u' ? 4 : 2);
    if (code >= 0xd800 && code < 0xdc00 && at[0] == '\\' && at[1] == 'u') {
        at += 2;
        code = 0x10000 + ((code - 0xd800) << 10) + (take_hex(&at, 4) & 0x3ff);
    }
    g_string_append_unichar(text, code && g_unichar_validate(code) ? code : REPLACEMENT_CHARACTER);
    return at;
}

static json_t *read_string(Source *source)
{
    const char *at = source->at + 1, *end = string_end(source->at);
    size_t length = (size_t)(end - at);
    gboolean plain = *end == *source->at && !(*end == '`' && memmem(at, length, "${", 2));
    source->at = end + (*end != '\0');
    if (!plain || !memchr(at, '\\', length))
        return plain ? json_stringn_nocheck(at, length) : NULL;
    g_autoptr(GString) text = g_string_sized_new(length);
    while (at < end) {
        if (*at == '\\')
            at = append_escape(text, at + 1);
        else
            g_string_append_c(text, *at++);
    }
    return json_stringn_nocheck(text->str, text->len);
}

/* An integer that a double would round stays text, since it may be a label. */
static json_t *read_number(Source *source)
{
    char *end;
    const char *start = source->at;
    double number = g_ascii_strtod(start, &end);
    source->at = end;
    if (end == start)
        return NULL;
    if (number > 9e15 && start + strspn(start, "0123456789") == end)
        return json_stringn_nocheck(start, (size_t)(end - start));
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *read_array(Source *source)
{
    json_auto_t *array = json_array();
    while (!source_take(source, "]")) {
        if (json_array_append_new(array, source_read(source)) != 0)
            return NULL;
        if (!source_take(source, ",") && *source->at != ']')
            return NULL;
    }
    return g_steal_pointer(&array);
}

static json_t *read_object(Source *source)
{
    json_auto_t *object = json_object();
    while (!source_take(source, "}")) {
        json_auto_t *quoted = is_quote(*source->at) ? read_string(source) : NULL;
        g_autofree char *bare = quoted ? NULL : source_take_name(source);
        const char *key = quoted ? json_string_value(quoted) : bare;
        if (!key)
            return NULL;
        json_t *value = source_take(source, ":") ? source_read(source)
                                                 : json_incref(json_object_get(source->variables, key));
        if (json_object_set_new_nocheck(object, key, value) != 0)
            return NULL;
        if (!source_take(source, ",") && *source->at != '}')
            return NULL;
    }
    return json_text(object, "bdata") ? typed_array_decode(object, &source->budget)
                                      : g_steal_pointer(&object);
}

/* The string between the brackets of a call whose name and opening bracket have been read. */
static json_t *read_argument(Source *source)
{
    json_auto_t *argument = source_read(source);
    return json_is_string(argument) && source_take(source, ")") ? g_steal_pointer(&argument) : NULL;
}

static json_t *read_parsed(Source *source)
{
    json_auto_t *text = read_argument(source);
    if (!text || (source->budget -= (gint64)json_string_length(text) / 64) < 0)
        return NULL;
    const char *resume = source->at;
    source->at = json_string_value(text);
    json_t *value = source_read(source);
    source->at = resume;
    return value;
}

static json_t *read_element_text(Source *source)
{
    json_auto_t *id = read_argument(source);
    if (!id || !(source_take(source, ".textContent") || source_take(source, ".innerHTML") ||
                 source_take(source, ".innerText")))
        return NULL;
    g_autofree char *key = g_strconcat("#", json_string_value(id), NULL);
    return json_incref(json_object_get(source->variables, key));
}

static json_t *read_name(Source *source)
{
    if (source_take(source, "JSON.parse("))
        return read_parsed(source);
    if (source_take(source, "document.getElementById("))
        return read_element_text(source);
    g_autofree char *name = source_take_name(source);
    if (!name)
        return NULL;
    if (g_str_equal(name, "true") || g_str_equal(name, "false"))
        return json_boolean(*name == 't');
    if (g_strv_contains((const char *const[]){"null", "NaN", "Infinity", "undefined", NULL}, name))
        return json_null();
    return json_incref(json_object_get(source->variables, name));
}

/* Takes `value` over, and follows any ".name" and "[key]" after it. */
static json_t *read_members(Source *source, json_t *value)
{
    while (value) {
        g_autofree char *name = source_take(source, ".") ? source_take_name(source) : NULL;
        if (!name && !source_take(source, "["))
            break;
        json_auto_t *owner = value, *key = name ? json_string_nocheck(name) : source_read(source);
        if (!key || (!name && !source_take(source, "]")))
            return NULL;
        double index = CLAMP(json_number_value(key), 0, G_MAXINT);
        value = json_incref(json_is_string(key) ? json_object_get(owner, json_string_value(key))
                                                : json_array_get(owner, (size_t)index));
    }
    return value;
}

json_t *source_read(Source *source)
{
    if (--source->budget < 0 || source->depth >= DEEPEST)
        return NULL;
    skip_space(source);
    char first = *source->at;
    if (is_quote(first))
        return read_string(source);
    if (g_ascii_isdigit(first) || first == '-' || first == '.')
        return read_number(source);
    source->depth++;
    source->budget -= first == '[' ? 1 : first == '{' ? OBJECT_COST : 0;
    source->at += first == '[' || first == '{';
    json_t *value = first == '['   ? read_array(source)
                    : first == '{' ? read_object(source)
                                   : read_members(source, read_name(source));
    source->depth--;
    return value;
}
