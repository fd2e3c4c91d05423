#include "sandbox/launcher/bubblewrap.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/outcome.h"

/* Where reachable_path() binds the runtime, in a mount namespace that only the launcher and its children see.
 * Any folder would do that every host has and that holds no runtime. */
#define STAGING_MOUNT "/sys"

const char *const SYSTEM_PATHS[] = {"/usr/lib",         "/usr/lib64", "/usr/local/lib", "/lib", "/lib64",
                                    "/etc/ld.so.cache", NULL};

static gpointer mount_staging(G_GNUC_UNUSED gpointer unused)
{
    return GINT_TO_POINTER(geteuid() == 0 && unshare(CLONE_NEWNS) == 0 &&
                           mount(NULL, "/", NULL, MS_SLAVE | MS_REC, NULL) == 0 &&
                           mount("tmpfs", STAGING_MOUNT, "tmpfs", 0, "mode=0755") == 0);
}

/* Bubblewrap runs as nobody when we are root, and could not reach into a private home. So root first binds
 * each path where anyone can. Returns the path by which bubblewrap is to find it. */
static char *reachable_path(const char *path)
{
    static GOnce staging = G_ONCE_INIT;
    static unsigned count;
    if (!g_once(&staging, mount_staging, NULL))
        return g_strdup(path);
    char *place = g_strdup_printf(STAGING_MOUNT "/%u", count++);
    if ((g_file_test(path, G_FILE_TEST_IS_DIR) ? mkdir(place, 0755) : mknod(place, S_IFREG | 0644, 0)) != 0 ||
        mount(path, place, NULL, MS_BIND | MS_REC, NULL) != 0)
        die(OUTCOME_RETRY, "cannot bind %s: %s", path, g_strerror(errno));
    return place;
}

GStrvBuilder *bubblewrap_begin(const char *program)
{
    GStrvBuilder *command = g_strv_builder_new();
    /* CAP_SYS_ADMIN holds only inside these namespaces. The server needs it to make each jail's own
     * namespaces. */
    g_strv_builder_add_many(command, program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid",
                            "1000", "--hostname", "sandbox", "--cap-drop", "ALL", "--cap-add",
                            "CAP_SYS_ADMIN", "--die-with-parent", "--as-pid-1", NULL);
    for (const char *const *path = SYSTEM_PATHS; *path; path++) {
        g_autofree char *target = g_file_read_link(*path, NULL);
        if (target)
            g_strv_builder_add_many(command, "--symlink", target, *path, NULL);
        else
            g_strv_builder_add_many(command, "--ro-bind-try", *path, *path, NULL);
    }
    return command;
}

/* Shows a file or folder, read-only, as `inside`. */
static void bubblewrap_show(GStrvBuilder *command, const char *path, const char *inside)
{
    g_autofree char *source = reachable_path(path);
    g_strv_builder_add_many(command, "--ro-bind", source, inside, NULL);
}

void bubblewrap_copy(GStrvBuilder *command, const char *path)
{
    /* The descriptor is left open, for bubblewrap to inherit and read. */
    int fd = open(path, O_RDONLY);
    if (fd < 0)
        die(OUTCOME_FAULT, "cannot read %s: %s. Install Assay again", path, g_strerror(errno));
    g_autofree char *number = g_strdup_printf("%d", fd);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *inside = g_build_filename(SERVER_HOME, name, NULL);
    g_strv_builder_add_many(command, "--file", number, inside, NULL);
}

static gboolean is_system_path(const char *path)
{
    for (const char *const *system = SYSTEM_PATHS; *system; system++) {
        g_autofree char *folder = g_strconcat(*system, "/", NULL);
        if (g_str_equal(path, *system) || g_str_has_prefix(path, folder))
            return TRUE;
    }
    return FALSE;
}

void bubblewrap_show_runtime(GStrvBuilder *command, const json_t *runtime)
{
    size_t i;
    json_t *path;
    json_array_foreach (json_object_get(runtime, "paths"), i, path)
        if (!is_system_path(json_string_value(path)))
            bubblewrap_show(command, json_string_value(path), json_string_value(path));
    const char *executable = json_text(runtime, "executable"), *binary = json_text(runtime, "binary");
    if (!g_str_equal(executable, binary) && !is_system_path(executable))
        g_strv_builder_add_many(command, "--symlink", binary, executable, NULL);
    /* Arrow looks for time zones in this one place. */
    if (json_text(runtime, "zoneinfo"))
        bubblewrap_show(command, json_text(runtime, "zoneinfo"), "/usr/share/zoneinfo");
    g_strv_builder_add_many(command, "--symlink", "/usr/share/zoneinfo/UTC", "/etc/localtime", NULL);
}

void bubblewrap_seal(GStrvBuilder *command)
{
    g_strv_builder_add_many(command, "--dev-bind", "/dev/null", "/dev/null", "--dev-bind", "/dev/zero",
                            "/dev/zero", "--dev-bind", "/dev/urandom", "/dev/urandom", NULL);
    g_strv_builder_add_many(command, "--dir", "/job/data", "--dir", "/job/out", "--dir", "/tmp",
                            "--remount-ro", "/", "--", NULL);
}
