#include "service/audit/problem.h"

#include <sys/stat.h>

#include "core/base/digest.h"
#include "core/base/text.h"

json_t *problem_add(json_t *problems, const char *code, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *problem = json_pack("{ss so so}", "code", code, "path", json_from_text(path), "message",
                                json_from_text(message));
    json_array_append_new(problems, problem);
    return problem;
}

gboolean problem_check_file(json_t *problems, const char *subject, const char *root, const char *path,
                            const char *digest)
{
    g_autofree char *absolute = g_build_filename(root, path, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *found = digest_file(absolute, &error);
    if (found && g_strcmp0(found, digest) == 0)
        return TRUE;
    g_autofree char *edited = g_strconcat(subject, "_edited", NULL);
    g_autofree char *removed = g_strconcat(subject, "_removed", NULL);
    struct stat status;
    if (found)
        problem_add(problems, edited, path, "its SHA-256 is %.12s..., where %.12s... was recorded", found,
                    digest);
    else if (error->code == G_FILE_ERROR_NOENT || error->code == G_FILE_ERROR_NOTDIR)
        problem_add(problems, removed, path, "it was recorded, and is gone");
    else if (lstat(absolute, &status) == 0 && !S_ISREG(status.st_mode))
        problem_add(problems, edited, path, "it is no longer a regular file");
    else
        problem_add(problems, "unreadable", path, "%s", error->message);
    return FALSE;
}

char *problems_text(const json_t *problems)
{
    GString *text = g_string_new(NULL);
    size_t i;
    json_t *problem;
    json_array_foreach (problems, i, problem) {
        g_autofree char *path = text_one_line(json_text(problem, "path"), 500);
        g_autofree char *message = text_one_line(json_text(problem, "message"), 500);
        g_string_append_printf(text, "%s: %s (%s)\n", path, message, json_text(problem, "code"));
    }
    return g_string_free(text, FALSE);
}
