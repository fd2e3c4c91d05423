#include "service/client/folder.h"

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

/* The file that `holder` names for `key`: under KEY_file, or as the value itself when that is only a name. */
static const char *named_file(const json_t *holder, const char *file_key, const char *key, const char *suffix)
{
    const char *value = json_text(holder, key);
    if (value && g_str_has_suffix(value, suffix) && !strpbrk(value, "\n(") && !strstr(value, "--"))
        return value;
    return json_text(holder, file_key);
}

gboolean folder_names_files(const json_t *request)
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
