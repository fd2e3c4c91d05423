#include "service/client/folder.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/base/outcome.h"
#include "core/base/text.h"
#include "core/request/request.h"

static char *read_text(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) problem = NULL;
    gsize size;
    const char *end;
    if (!g_file_get_contents(path, &text, &size, &problem)) {
        g_set_error_literal(error, ASSAY_ERROR, OUTCOME_REJECT, problem->message);
        return NULL;
    }
    if (!g_utf8_validate_len(text, size, &end)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "%s: byte %td is not UTF-8 text: save the file as UTF-8", path, end - text + 1);
        return NULL;
    }
    return g_strdup(text_without_bom(text));
}

/* The name of the file that holds the text for `key`, or NULL. It is given under `file_key`, or under `key`
 * itself if that value looks like a filename rather than code. */
static const char *named_file(const json_t *holder, const char *file_key, const char *key, const char *suffix)
{
    const char *value = json_text(holder, key);
    if (value && g_str_has_suffix(value, suffix) && !strpbrk(value, "\n(") && !strstr(value, "--"))
        return value;
    return json_text(holder, file_key);
}

static gboolean names_files(const json_t *request)
{
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(request, "inputs"), i, input)
        if (named_file(input, "sql_file", "sql", ".sql"))
            return TRUE;
    return named_file(request, "script_file", "script", ".py") != NULL;
}

static gboolean inline_file(json_t *holder, const char *dir, const char *key, const char *suffix,
                            GError **error)
{
    g_autofree char *file_key = g_strconcat(key, "_file", NULL);
    const char *name = named_file(holder, file_key, key, suffix);
    if (!name)
        return TRUE;
    if (json_text(holder, key) && json_text(holder, file_key)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                    "%s/recipe.json gives both \"%s\" and \"%s\": keep one", dir, key, file_key);
        return FALSE;
    }
    g_autofree char *path = g_build_filename(dir, name, NULL);
    g_autofree char *text = read_text(path, error);
    json_put_text(holder, key, text);
    json_object_del(holder, file_key);
    return text != NULL;
}

json_t *folder_read_recipe(const char *dir, GError **error)
{
    g_autofree char *path = g_build_filename(dir, FOLDER_RECIPE, NULL);
    g_autofree char *text = read_text(path, error);
    json_error_t problem;
    json_auto_t *request = text ? request_parse(text, strlen(text), &problem) : NULL;
    if (text && !request)
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "%s is not valid JSON: line %d, column %d: %s", path,
                    problem.line, problem.column, problem.text);
    if (!request || !inline_file(request, dir, "script", ".py", error))
        return NULL;
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(request, "inputs"), i, input)
        if (!inline_file(input, dir, "sql", ".sql", error))
            return NULL;
    return json_incref(request);
}

static GString *read_folder(const char *dir, GError **error)
{
    g_autofree char *path = g_build_filename(dir, FOLDER_RECIPE, NULL);
    if (!file_exists(path)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "%s has no " FOLDER_RECIPE ": give a recipe's folder, or a request's file", dir);
        return NULL;
    }
    json_auto_t *request = folder_read_recipe(dir, error);
    g_autofree char *text = request ? json_pretty(request) : NULL;
    return text ? g_string_new(text) : NULL;
}

static GString *read_stream(const char *path, gint64 limit, GError **error)
{
    FILE *stream = g_str_equal(path, "-") ? stdin : fopen(path, "re");
    g_autoptr(GString) text = g_string_new(NULL);
    char block[1 << 16];
    while (stream && (gint64)text->len <= limit && !feof(stream) && !ferror(stream))
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, stream));
    gboolean failed = !stream || ferror(stream);
    if (failed)
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    if (stream)
        fclose(stream);
    return failed ? NULL : g_steal_pointer(&text);
}

GString *folder_read_request(const char *path, gint64 limit, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(path, error);
    g_autoptr(GString) text = read_stream(path, limit, error);
    g_autofree char *dir = g_path_get_dirname(path), *name = g_path_get_basename(path);
    json_auto_t *request =
        text && g_str_equal(name, FOLDER_RECIPE) ? request_parse(text->str, text->len, NULL) : NULL;
    return names_files(request) ? read_folder(dir, error) : g_steal_pointer(&text);
}

/* Writes the text under `key` to a file. Returns a copy of `holder` that has KEY_file in that key's
 * position. */
static json_t *put_in_file(const json_t *holder, const char *dir, const char *key, const char *filename,
                           GError **error)
{
    g_autofree char *path = g_build_filename(dir, filename, NULL),
                    *file_key = g_strconcat(key, "_file", NULL);
    const char *text = json_text_or(holder, key, ""), *name;
    if (!file_publish(path, text, strlen(text), PUBLISH_PLAIN, error))
        return NULL;
    json_t *rest = json_object(), *value;
    json_object_foreach ((json_t *)holder, name, value) {
        if (g_str_equal(name, key))
            json_put_text(rest, file_key, filename);
        else
            json_object_set(rest, name, value);
    }
    return rest;
}

/* The name that the folder has for a file, if that lies in the folder itself: others may read one elsewhere.
 */
static const char *own_file(const json_t *holder, const char *file_key, const char *key, const char *suffix)
{
    const char *name = named_file(holder, file_key, key, suffix);
    return name && !strchr(name, '/') ? name : NULL;
}

/* `taken` has the names so far as keys. */
static char *name_sql_file(const json_t *before, const char *parquet, json_t *taken)
{
    g_autoptr(GString) name = g_string_new_len(parquet, strrchr(parquet, '.') - parquet);
    g_string_append(name, ".sql");
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(before, "inputs"), i, input)
        if (g_strcmp0(json_text(input, "filename"), parquet) == 0 &&
            own_file(input, "sql_file", "sql", ".sql"))
            g_string_assign(name, own_file(input, "sql_file", "sql", ".sql"));
    while (json_object_get(taken, name->str))
        g_string_prepend_c(name, '_');
    json_object_set(taken, name->str, json_true());
    return g_strdup(name->str);
}

gboolean folder_write_recipe(const char *dir, const json_t *recipe, GError **error)
{
    g_autofree char *path = g_build_filename(dir, FOLDER_RECIPE, NULL), *text = read_text(path, NULL);
    json_auto_t *before = text ? request_parse(text, strlen(text), NULL) : NULL;
    json_auto_t *taken = json_object();
    const char *script = own_file(before, "script_file", "script", ".py");
    json_auto_t *written = dir_make(dir, error)
                               ? put_in_file(recipe, dir, "script", script ? script : "report.py", error)
                               : NULL;
    if (!written)
        return FALSE;
    json_t *inputs = json_array(), *input;
    json_object_set_new(written, "inputs", inputs);
    size_t i;
    json_array_foreach (json_object_get(recipe, "inputs"), i, input) {
        g_autofree char *filename = name_sql_file(before, json_text(input, "filename"), taken);
        if (json_array_append_new(inputs, put_in_file(input, dir, "sql", filename, error)) != 0)
            return FALSE;
    }
    return json_publish(path, written, PUBLISH_PLAIN, error);
}
