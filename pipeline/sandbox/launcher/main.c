/* assay-sandbox PYTHON warm|cold namespaces|allow-weak
 *
 * Reads   the runtime that PYTHON belongs to. Standard input is the socket that the server is to serve.
 * Does    starts the sandbox server (python/loader.py) under bubblewrap or, where that is allowed and
 *         namespaces are not, without it. It waits for the server's end and kills what that leaves.
 * Writes  runtime_stamps() to standard output, and the cause of a failure to standard error.
 * Exits   0 after SIGTERM or once nobody holds the socket, 70 when the host or the runtime cannot work, and
 *         75 when another try may pass. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "sandbox/launcher/bubblewrap.h"
#include "sandbox/launcher/child.h"
#include "sandbox/runtime.h"

#define JAIL_LIBRARY "assay-jail.so"

static const char *const ENVIRONMENT[] = {
    "LANG=C.UTF-8", "TZ=UTC", "USER=sandbox", "PYTHONUTF8=1", "PYTHONHASHSEED=0",
    /* A picture has the same bytes on any day, and whatever fonts the host has. */
    "MPLBACKEND=Agg", "SOURCE_DATE_EPOCH=0", "MPL_IGNORE_SYSTEM_FONTS=1",
    /* A process that forks must have one thread. */
    "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "ARROW_IO_THREADS=1",
    "JE_ARROW_MALLOC_CONF=background_thread:false",
    /* Other allocators, and further arenas, reserve much of the address space that a script is allowed. */
    "ARROW_DEFAULT_MEMORY_POOL=system", "MALLOC_ARENA_MAX=1", NULL};

typedef struct {
    json_t *runtime, *stamps;
    gboolean warm;
    int socket;
    const char *library, *loader, *zoneinfo; /* as the server sees them */
    const char *isolation;
    const char *scratch; /* at the weak level */
    GStrv readable;      /* at the weak level */
} Launch;

/* Whether the child's failure may be temporary: it was killed, or exited with 75. Bubblewrap reports a child
 * that was killed by signal N as the status 128 + N. */
static gboolean is_temporary(int status)
{
    return WIFSIGNALED(status) || WEXITSTATUS(status) > 128 || WEXITSTATUS(status) == OUTCOME_RETRY;
}

/* Tries to make the server's namespaces, and a jail's inside them. Returns NULL if that works, and otherwise
 * the error message. */
static char *try_namespaces(const char *bubblewrap)
{
    g_autoptr(GStrvBuilder) command = bubblewrap_begin(bubblewrap);
    g_strv_builder_add_many(command, "--ro-bind", "/usr/bin/unshare", "/unshare", NULL);
    g_strv_builder_add_many(command, "/unshare", "--net", "/unshare", "--user", "/unshare", "--version",
                            NULL);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_auto(Fd) log = memfd_create("log", MFD_CLOEXEC);
    int status =
        child_run(&(Child){.argv = (const char *const *)argv, .environment = ENVIRONMENT, .err = log});
    if (is_temporary(status))
        die(OUTCOME_RETRY, "stopped while trying the namespaces");
    char said[500] = "";
    if (status == 0 || pread(log, said, sizeof said - 1, 0) < 0)
        return NULL;
    return g_strdup(g_strstrip(said));
}

static GStrv make_environment(const Launch *launch)
{
    GStrv environment = g_strdupv((GStrv)ENVIRONMENT);
    g_autofree char *origin = g_path_get_dirname(json_text(launch->runtime, "binary"));
    /* With no /proc, the dynamic linker cannot tell where the interpreter is. */
    environment = g_environ_setenv(environment, "LD_ORIGIN_PATH", origin, TRUE);
    if (launch->scratch)
        environment = g_environ_setenv(environment, "LD_PRELOAD", launch->library, TRUE);
    return g_environ_setenv(environment, "PYTHONTZPATH", launch->zoneinfo, TRUE);
}

/* Runs the interpreter at the end of `command`. */
static int serve(const Launch *launch, GStrvBuilder *command)
{
    json_auto_t *about = json_pack("{sO ss sO}", "runtime", json_object_get(launch->runtime, "versions"),
                                   "isolation", launch->isolation, "stamps", launch->stamps);
    g_autofree char *about_text = json_line(about);
    g_autofree char *readable = launch->readable ? g_strjoinv("\n", launch->readable) : g_strdup("");
    json_auto_t *options =
        json_pack("{si sb ss ss ss}", "socket", launch->socket, "warm", launch->warm, "about", about_text,
                  "scratch", launch->scratch ? launch->scratch : "", "readable", readable);
    g_autofree char *options_text = json_line(options);
    g_strv_builder_add_many(command, json_text(launch->runtime, "executable"), "-s", "-u", "-B",
                            launch->loader, options_text, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_auto(GStrv) environment = make_environment(launch);
    return child_run(&(Child){.argv = (const char *const *)argv,
                              .environment = (const char *const *)environment,
                              .needs = (const char *const *)launch->readable,
                              .handed = launch->socket});
}

static void copy_sources(GStrvBuilder *command)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = runtime_source(NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, &error);
    if (!names)
        die(OUTCOME_FAULT, "%s. Install Assay again", error->message);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *source = runtime_source(names->pdata[i]);
        if (g_file_test(source, G_FILE_TEST_IS_REGULAR))
            bubblewrap_copy(command, source);
    }
}

static int serve_in_namespaces(Launch launch, const char *bubblewrap)
{
    g_autoptr(GStrvBuilder) command = bubblewrap_begin(bubblewrap);
    bubblewrap_show_runtime(command, launch.runtime);
    g_autofree char *library = install_program(JAIL_LIBRARY);
    bubblewrap_copy(command, library);
    copy_sources(command);
    launch.isolation = "namespaces";
    launch.library = SERVER_HOME "/" JAIL_LIBRARY;
    launch.loader = SERVER_HOME "/loader.py";
    launch.zoneinfo = "/usr/share/zoneinfo";
    g_strv_builder_add_many(command, "--setenv", "LD_PRELOAD", launch.library, NULL);
    bubblewrap_seal(command);
    return serve(&launch, command);
}

static GStrv list_readable(const Launch *launch)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autofree char *sources = runtime_source(NULL);
    g_strv_builder_addv(paths, (const char **)SYSTEM_PATHS);
    g_strv_builder_add_many(paths, "/dev/zero", "/dev/urandom", sources, launch->zoneinfo, NULL);
    size_t i;
    json_t *path;
    json_array_foreach (json_object_get(launch->runtime, "paths"), i, path)
        g_strv_builder_add(paths, json_string_value(path));
    return g_strv_builder_end(paths);
}

static int serve_weakly(Launch launch)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = g_dir_make_tmp("assay-sandbox-XXXXXX", &error);
    if (!scratch)
        die_error(error);
    child_chown(scratch);
    /* LD_PRELOAD cannot name a path that holds a space. */
    g_autofree char *library = install_program(JAIL_LIBRARY);
    g_autofree char *preloaded = g_strdup_printf("/proc/self/fd/%d", open(library, O_RDONLY));
    g_autofree char *loader = runtime_source("loader.py");
    launch.isolation = "weak";
    launch.library = preloaded;
    launch.loader = loader;
    launch.zoneinfo = json_text_or(launch.runtime, "zoneinfo", "/usr/share/zoneinfo");
    launch.scratch = scratch;
    g_auto(GStrv) readable = launch.readable = list_readable(&launch);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    int status = serve(&launch, command);
    tree_remove(scratch, NULL);
    return status;
}

static int serve_as_allowed(Launch launch, gboolean allow_weak)
{
    g_autofree char *bubblewrap = g_find_program_in_path("bwrap");
    if (!bubblewrap)
        die(OUTCOME_FAULT, "bubblewrap (bwrap) is not on PATH. Install it: apt-get install bubblewrap");
    g_autofree char *refusal = try_namespaces(bubblewrap);
    if (refusal && !allow_weak)
        die(OUTCOME_FAULT,
            "this host forbids the user namespaces that isolate scripts (%s).\n"
            "Allow them with sysctl: user.max_user_namespaces above 0, kernel.unprivileged_userns_clone=1, "
            "or kernel.apparmor_restrict_unprivileged_userns=0.\n"
            "A container needs --security-opt seccomp=unconfined --security-opt apparmor=unconfined.\n"
            "Or, for scripts that you trust, set allow_weak_isolation = true under [sandbox] in assay.conf",
            refusal);
    return refusal ? serve_weakly(launch) : serve_in_namespaces(launch, bubblewrap);
}

int main(int argc, char **argv)
{
    g_set_prgname("assay-sandbox");
    if (argc != 4)
        return complain(OUTCOME_USAGE, "Assay starts this program itself. See `assay doctor`");
    child_prepare_launcher();
    /* The socket is moved off standard input so that the launcher can close its own copy later. Only the
     * server then holds it, and stages see it close when the server dies. */
    Launch launch = {.warm = g_str_equal(argv[2], "warm"), .socket = dup(STDIN_FILENO)};
    if (launch.socket < 0 || !freopen("/dev/null", "r", stdin))
        return complain(OUTCOME_RETRY, "cannot take the server's socket");

    g_autoptr(GError) error = NULL;
    json_auto_t *runtime = launch.runtime = runtime_describe(argv[1], &error);
    if (!runtime)
        return complain_error(error);
    json_auto_t *stamps = launch.stamps = runtime_stamps(runtime);
    if (json_dumpf(stamps, stdout, 0) != 0 || fflush(stdout) != 0)
        return complain(OUTCOME_RETRY, "cannot list the runtime's files");
    int status = serve_as_allowed(launch, g_str_equal(argv[3], "allow-weak"));
    return status == 0 || child_interrupted() ? OUTCOME_OK
           : is_temporary(status)             ? OUTCOME_RETRY
                                              : OUTCOME_FAULT;
}
