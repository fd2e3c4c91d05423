#include "core/base/json.h"

#include <string.h>

#include "core/base/outcome.h"

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_text_or(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_text(object, key);
    return text ? text : fallback;
}

gint64 json_count(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double json_double(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

gboolean json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *json_from_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

void json_put_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_from_text(text));
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (value && !(json_is_array(value) && json_array_size(value) == 0))
        json_object_set(object, key, value);
}

void json_copy_keys(json_t *to, const json_t *from, const char *const *keys)
{
    for (; *keys; keys++)
        json_put(to, *keys, json_object_get(from, *keys));
}

static int append(const char *piece, size_t size, void *text)
{
    g_string_append_len(text, piece, (gssize)size);
    return 0;
}

static GString *dump(const json_t *value, size_t flags)
{
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append, text, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return text;
}

char *json_pretty(const json_t *value)
{
    return g_string_free(g_string_append(dump(value, JSON_INDENT(2)), "\n"), FALSE);
}

char *json_line(const json_t *value)
{
    return g_string_free(dump(value, JSON_COMPACT), FALSE);
}

char *json_as_text(const json_t *value)
{
    return json_is_string(value) ? g_strdup(json_string_value(value)) : json_line(value);
}

json_t *json_read(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    json_error_t problem;
    json_t *value = json_loadb(text, size, 0, &problem);
    if (!value)
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "%s is damaged: line %d, column %d: %s", path,
                    problem.line, problem.column, problem.text);
    return value;
}

gboolean json_publish(const char *path, const json_t *value, PublishFlags flags, GError **error)
{
    g_autofree char *text = json_pretty(value);
    return file_publish(path, text, strlen(text), flags, error);
}
