#include "sandbox/runtime.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/process.h"

#define CURE                                                                                                 \
    "Run `assay setup`, or name a Python that has pandas, pyarrow and plotly in ASSAY_PYTHON or in "         \
    "[sandbox] python"

char *runtime_home(void)
{
    if (install_build_dir())
        return g_build_filename(install_build_dir(), "runtime", NULL);
    return g_build_filename(g_get_user_data_dir(), "assay", "runtime", NULL);
}

char *runtime_current(void)
{
    g_autofree char *home = runtime_home();
    g_autofree char *link = g_build_filename(home, RUNTIME_CURRENT, NULL);
    g_autofree char *name = g_file_read_link(link, NULL);
    return g_build_filename(home, name ? name : RUNTIME_CURRENT, NULL);
}

char *runtime_named_python(const Settings *settings)
{
    const char *named = g_getenv("ASSAY_PYTHON");
    if (!named || !*named)
        named = settings->sandbox.python;
    if (strchr(named, '/'))
        return g_canonicalize_filename(named, NULL);
    if (!*named)
        return NULL;
    char *found = g_find_program_in_path(named);
    return found ? found : g_strdup(named);
}

char *runtime_python(const Settings *settings)
{
    char *named = runtime_named_python(settings);
    if (named)
        return named;
    g_autofree char *current = runtime_current();
    return g_build_filename(current, "bin", "python", NULL);
}

char *runtime_source(const char *name)
{
    g_autofree char *relative = g_build_filename("pipeline/sandbox/python", name, NULL);
    return install_data(relative);
}

json_t *runtime_describe(const char *python, GError **error)
{
    if (!g_file_test(python, G_FILE_TEST_IS_EXECUTABLE) || g_file_test(python, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_FAULT, "there is no Python interpreter at %s. " CURE, python);
        return NULL;
    }
    g_autofree char *script = runtime_source("describe.py");
    const char *argv[] = {python, "-I", "-B", script, NULL};
    g_autofree char *printed = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &printed, &complaint, &status,
                      error))
        return NULL;
    json_t *description = status == 0 ? json_loads(printed, 0, NULL) : NULL;
    if (description)
        return description;
    g_autofree char *ending = process_describe(status);
    g_set_error(error, ASSAY_ERROR, WIFSIGNALED(status) ? OUTCOME_RETRY : OUTCOME_FAULT,
                "%s cannot run scripts: %s. " CURE, python, *g_strstrip(complaint) ? complaint : ending);
    return NULL;
}

char *runtime_summary(const json_t *runtime)
{
    GString *text = g_string_new(json_text(runtime, "executable"));
    const char *name, *separator = " (";
    json_t *version;
    json_object_foreach (json_object_get(runtime, "versions"), name, version) {
        g_string_append_printf(text, "%s%s %s", separator, name, json_string_value(version));
        separator = ", ";
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static char *stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("missing");
    return g_strdup_printf("%ju %jd %jd.%09ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

json_t *runtime_stamps(const json_t *runtime)
{
    json_t *stamps = json_object(), *path;
    size_t i;
    json_array_foreach (json_object_get(runtime, "watched"), i, path) {
        g_autofree char *now = stamp(json_string_value(path));
        json_put_text(stamps, json_string_value(path), now);
    }
    return stamps;
}

gboolean runtime_changed(json_t *stamps)
{
    const char *path;
    json_t *then;
    json_object_foreach (stamps, path, then) {
        g_autofree char *now = stamp(path);
        if (g_strcmp0(now, json_string_value(then)) != 0)
            return TRUE;
    }
    return FALSE;
}
