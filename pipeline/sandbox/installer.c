#include "sandbox/installer.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/outcome.h"
#include "core/base/process.h"
#include "core/base/progress.h"
#include "core/base/text.h"

enum {
    QUOTED_BYTES = 1500,
    REDRAW_MILLISECONDS = 500
};

/* jinja2 is what DataFrame.style needs. */
const Package SCRIPT_PACKAGES[] = {
    {"pandas", "pandas>=2.2", "pandas>=2.2"},
    {"pyarrow", "pyarrow>=15", "pyarrow>=15"},
    {"plotly", "plotly>=5.24", "plotly>=5.24"},
    {"jinja2", "jinja2", "jinja2"},
    {"matplotlib", "matplotlib", "matplotlib-base"},
    {"seaborn", "seaborn", "seaborn-base"},
    {"scipy", "scipy", "scipy"},
    {"statsmodels", "statsmodels", "statsmodels"},
    {NULL, NULL, NULL},
};

const Package DEV_PACKAGES[] = {
    {"pytest", "pytest", "pytest"},
    {"xdist", "pytest-xdist", "pytest-xdist"},
    {"duckdb", "duckdb", "python-duckdb"},
    {"psycopg", "psycopg[binary]", "psycopg"},
    {"jsonschema", "jsonschema", "jsonschema"},
    {"mcp", "mcp", "mcp"},
    {"selenium", "selenium", "selenium"},
    {"ruff", "ruff", "ruff"},
    {"mypy", "mypy", "mypy"},
    {"pandas-stubs", "pandas-stubs", "pandas-stubs"},
    {NULL, NULL, NULL},
};

const char *installer_find_conda(void)
{
    for (const char *const *name = (const char *const[]){"micromamba", "conda", NULL}; *name; name++) {
        g_autofree char *path = g_find_program_in_path(*name);
        if (path)
            return *name;
    }
    return NULL;
}

/* The last whole lines of the log. */
static char *read_end(int log)
{
    char end[QUOTED_BYTES + 1] = "";
    off_t from = MAX(lseek(log, 0, SEEK_END) - QUOTED_BYTES, 0);
    const char *line_break = pread(log, end, QUOTED_BYTES, from) > 0 && from > 0 ? strchr(end, '\n') : NULL;
    return g_strstrip(g_strdup(line_break ? line_break : end));
}

static void show_progress_until_end(GPid pid, int log)
{
    g_auto(Fd) handle = pidfd_open(pid, 0);
    g_autoptr(GTimer) timer = g_timer_new();
    while (handle >= 0 &&
           poll(&(struct pollfd){.fd = handle, .events = POLLIN}, 1, REDRAW_MILLISECONDS) == 0) {
        g_autofree char *end = read_end(log);
        const char *last_break = strrchr(end, '\n');
        g_autofree char *line = text_one_line(last_break ? last_break + 1 : end, 60);
        progress_show("%.0f s  %s", g_timer_elapsed(timer, NULL), line);
    }
    progress_clear();
}

static gboolean run(GStrvBuilder *command, const char *log_path, const char *cure, GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_auto(Fd) nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    g_auto(Fd) log = open(log_path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0)
        return file_fail(error, "write", log_path);
    g_autoptr(GError) problem = NULL;
    GPid pid = process_start((const char *const *)argv,
                             &(ProcessOptions){.in = nothing, .out = log, .err = log}, &problem);
    if (pid < 0) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT, "%s.\n%s", problem->message, cure);
        return FALSE;
    }
    show_progress_until_end(pid, log);
    int status = process_wait(pid, 0, NULL);
    if (status == 0)
        return TRUE;
    g_autofree char *line = g_strjoinv(" ", argv), *ending = process_describe(status), *said = read_end(log);
    g_set_error(error, ASSAY_ERROR, OUTCOME_REJECT,
                "`%s` ended with %s:\n%s\nAll that it printed is in %s.\n%s", line, ending, said, log_path,
                cure);
    return FALSE;
}

static void add_packages(GStrvBuilder *command, const char *conda, const Package *package)
{
    for (; package->module; package++)
        g_strv_builder_add(command, conda ? package->conda : package->pip);
}

static gboolean install(const char *conda, const char *folder, gboolean dev, const char *log, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree char *python = g_build_filename(folder, "bin", "python", NULL);
    if (conda)
        g_strv_builder_add_many(command, conda, "create", "--yes", "--prefix", folder, "--override-channels",
                                "--channel", "conda-forge", "python>=3.11", NULL);
    else
        g_strv_builder_add_many(command, python, "-I", "-m", "pip", "install", "--no-input",
                                "--prefer-binary", "--disable-pip-version-check", NULL);
    add_packages(command, conda, SCRIPT_PACKAGES);
    if (dev)
        add_packages(command, conda, DEV_PACKAGES);
    return run(command, log,
               "Check the network and the free disk space, and run `assay setup` again. Or name an existing "
               "Python in ASSAY_PYTHON",
               error);
}

static gboolean make_venv(const char *folder, const char *log, GError **error)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "python3", "-I", "-m", "venv", folder, NULL);
    return run(command, log,
               "Install Python 3.10 or later with its venv module (apt-get install python3-venv), or put "
               "micromamba on PATH",
               error);
}

gboolean installer_create(const char *conda, const char *folder, gboolean dev, const char *log,
                          GError **error)
{
    return (conda || make_venv(folder, log, error)) && install(conda, folder, dev, log, error);
}
