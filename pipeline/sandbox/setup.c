#include "sandbox/setup.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/outcome.h"
#include "sandbox/installer.h"
#include "sandbox/runtime.h"

#define FOLDER_PREFIX "env-"
#define LOG_NAME "setup.log"

static gboolean has_module(const json_t *runtime, const char *module)
{
    size_t i;
    json_t *site;
    json_array_foreach (json_object_get(runtime, "sites"), i, site) {
        g_autofree char *path = g_build_filename(json_string_value(site), module, NULL);
        if (file_exists(path))
            return TRUE;
    }
    return FALSE;
}

/* Lists the packages that the runtime lacks, by their names for pip. It is empty if none is missing. */
static char *list_missing(const json_t *runtime, const Package *packages)
{
    GString *names = g_string_new(NULL);
    for (const Package *package = packages; package->module; package++)
        if (!has_module(runtime, package->module))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", package->pip);
    return g_string_free(names, FALSE);
}

static gboolean has_all(const json_t *runtime, const Package *packages)
{
    g_autofree char *missing = list_missing(runtime, packages);
    return !*missing;
}

json_t *setup_check(const char *python, SetupOptions options, GError **error)
{
    if (options.upgrade) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "%s is named by ASSAY_PYTHON or [sandbox] python, so it is yours to upgrade", python);
        return NULL;
    }
    json_auto_t *runtime = runtime_describe(python, error);
    if (!runtime || !options.dev || has_all(runtime, DEV_PACKAGES))
        return g_steal_pointer(&runtime);
    g_autofree char *missing = list_missing(runtime, DEV_PACKAGES);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                "%s lacks what the tests need: %s. Install these, or let Assay build its own runtime: unset "
                "ASSAY_PYTHON and [sandbox] python",
                python, missing);
    return NULL;
}

static Fd take_lock(const char *home, GError **error)
{
    if (!dir_make(home, error))
        return -1;
    g_auto(Fd) lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0)
        fputs("Waiting for another `assay setup`\n", stderr);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0)
        return g_steal_fd(&lock);
    file_fail(error, "lock", home);
    return -1;
}

static json_t *describe_folder(const char *folder, GError **error)
{
    g_autofree char *python = g_build_filename(folder, "bin", "python", NULL);
    return runtime_describe(python, error);
}

/* Removes unfinished builds, and runtimes older than the current one. */
static gboolean remove_others(const char *home, const char *current, GError **error)
{
    g_autoptr(GPtrArray) names = dir_list(home, error);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(home, names->pdata[i], NULL);
        if (g_str_has_prefix(names->pdata[i], FOLDER_PREFIX) && !g_str_equal(path, current) &&
            !tree_remove(path, error))
            return FALSE;
    }
    return names != NULL;
}

static gboolean make_current(const char *home, const char *name, GError **error)
{
    g_autofree char *link = g_build_filename(home, RUNTIME_CURRENT, NULL);
    g_autofree char *draft = file_draft_path(link);
    return tree_remove(draft, error) &&
           ((symlink(name, draft) == 0 && rename(draft, link) == 0) || file_fail(error, "write", link));
}

/* The runtime that it replaces stays until the next build, for the jobs that are running on it. */
static json_t *build_new(const char *home, const char *current, gboolean dev, GError **error)
{
    if (!remove_others(home, current, error))
        return NULL;
    g_autofree char *name = g_strdup_printf(FOLDER_PREFIX "%08x", g_random_int());
    g_autofree char *folder = g_build_filename(home, name, NULL);
    g_autofree char *log = g_build_filename(home, LOG_NAME, NULL);
    const char *conda = installer_find_conda();
    fprintf(stderr, "Building the Python runtime with %s. This can take a few minutes\n",
            conda ? conda : "venv and pip");
    json_auto_t *runtime =
        installer_create(conda, folder, dev, log, error) ? describe_folder(folder, error) : NULL;
    if (runtime && make_current(home, name, error))
        return g_steal_pointer(&runtime);
    tree_remove(folder, NULL);
    return NULL;
}

json_t *setup_build(SetupOptions options, GError **error)
{
    g_autofree char *home = runtime_home();
    g_auto(Fd) lock = take_lock(home, error);
    if (lock < 0)
        return NULL;
    g_autofree char *current = runtime_current();
    json_auto_t *runtime = describe_folder(current, NULL);
    gboolean has_dev = has_all(runtime, DEV_PACKAGES);
    if (!options.upgrade && has_all(runtime, SCRIPT_PACKAGES) && (!options.dev || has_dev))
        return g_steal_pointer(&runtime);
    return build_new(home, current, options.dev || has_dev, error);
}
