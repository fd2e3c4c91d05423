#include "core/base/install.h"

#include "config.h"
#include "core/base/file.h"

/* A program runs from a build folder if configure's config.status lies beside it. */
static gpointer find_build_dir(G_GNUC_UNUSED gpointer unused)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *mark = g_build_filename(folder, "config.status", NULL);
    return file_exists(mark) ? g_steal_pointer(&folder) : NULL;
}

const char *install_version(void)
{
    return PACKAGE_VERSION;
}

const char *install_build_dir(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_build_dir, NULL);
}

char *install_command(void)
{
    return g_build_filename(install_build_dir() ? install_build_dir() : ASSAY_BINDIR, "assay", NULL);
}

char *install_program(const char *name)
{
    return g_build_filename(install_build_dir() ? install_build_dir() : ASSAY_LIBEXECDIR, name, NULL);
}

char *install_data(const char *relative)
{
    return g_canonicalize_filename(relative, install_build_dir() ? ASSAY_SRCDIR : ASSAY_DATADIR);
}
