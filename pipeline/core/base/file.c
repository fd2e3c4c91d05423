#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

void fd_close(Fd fd)
{
    int saved = errno;
    close(fd);
    errno = saved;
}

gboolean file_fail(GError **error, const char *action, const char *path)
{
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause), "cannot %s %s: %s", action, path,
                g_strerror(cause));
    errno = cause;
    return FALSE;
}

gboolean fd_write_all(int fd, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, at, size));
        if (written < 0)
            return FALSE;
        at += written;
        size -= (size_t)written;
    }
    return TRUE;
}

char *file_draft_path(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_strdup_printf("%s/" FILE_DRAFT_PREFIX "%08x%08x", folder, (unsigned)getpid(), g_random_int());
}

gboolean file_rename_new(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return TRUE;
    /* NFS does not support RENAME_NOREPLACE. There link() does the job, since it too fails if `to` exists. */
    return errno == EINVAL && link(from, to) == 0 && unlink(from) == 0;
}

gboolean file_publish(const char *path, const void *data, size_t size, PublishFlags flags, GError **error)
{
    g_autofree char *draft = file_draft_path(path);
    gboolean exclusive = flags & PUBLISH_EXCLUSIVE, durable = flags & PUBLISH_DURABLE;
    g_auto(Fd) fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         exclusive                 ? 0444
                         : flags & PUBLISH_PRIVATE ? 0600
                                                   : 0666);
    if (fd < 0 || (flags & PUBLISH_READABLE && fchmod(fd, 0644) != 0) || !fd_write_all(fd, data, size) ||
        (durable && fsync(fd) != 0) ||
        !(exclusive ? file_rename_new(draft, path) : rename(draft, path) == 0)) {
        file_fail(error, "write", path);
        unlink(draft);
        return FALSE;
    }
    return !durable || file_sync_parent(path, error);
}

gboolean file_copy_from(int source, const char *path, size_t size, GError **error)
{
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return file_fail(error, "write", path);
    for (off_t at = 0; (size_t)at < size;) {
        ssize_t copied = TEMP_FAILURE_RETRY(sendfile(fd, source, &at, size - (size_t)at));
        if (copied < 0)
            return file_fail(error, "write", path);
        if (copied == 0)
            break;
    }
    return TRUE;
}

gboolean file_sync(const char *path, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return (fd >= 0 && fsync(fd) == 0) || file_fail(error, "sync", path);
}

gboolean file_sync_parent(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return file_sync(folder, error);
}

gboolean file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

gboolean dir_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || file_fail(error, "create", path);
}

Fd dir_lock(const char *path, int how, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, how)) == 0)
        return g_steal_fd(&fd);
    file_fail(error, "lock", path);
    return -1;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *dir_list(const char *path, GError **error)
{
    DIR *dir = opendir(path);
    if (!dir && errno != ENOENT) {
        file_fail(error, "list", path);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (!dir)
        return names;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(dir);
    g_ptr_array_sort(names, compare_names);
    return names;
}

typedef gboolean (*Visit)(const char *path, gboolean is_folder, gpointer data, GError **error);

/* Visits what is in a folder before the folder itself. */
static gboolean walk(const char *path, Visit visit, gpointer data, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || file_fail(error, "read", path);
    if (S_ISDIR(status.st_mode)) {
        g_autoptr(GPtrArray) names = dir_list(path, error);
        if (!names)
            return FALSE;
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *child = g_strconcat(path, "/", names->pdata[i], NULL);
            if (!walk(child, visit, data, error))
                return FALSE;
        }
    }
    return visit(path, S_ISDIR(status.st_mode), data, error);
}

static gboolean collect(const char *path, gboolean is_folder, gpointer paths, G_GNUC_UNUSED GError **error)
{
    if (!is_folder)
        g_ptr_array_add(paths, g_strdup(path));
    return TRUE;
}

GPtrArray *tree_list(const char *root, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!walk(root, collect, paths, error))
        return NULL;
    for (guint i = 0; i < paths->len; i++) {
        char *path = paths->pdata[i];
        const char *relative = path + strlen(root) + (path[strlen(root)] == '/');
        memmove(path, relative, strlen(relative) + 1);
    }
    g_ptr_array_sort(paths, compare_names);
    return g_steal_pointer(&paths);
}

gboolean files_sync(const GPtrArray *paths, GError **error)
{
    /* Start writing all the files before waiting for any, so that the file system can cover them all with one
     * commit of its journal. */
    for (guint i = 0; i < paths->len; i++) {
        g_auto(Fd) fd = open(paths->pdata[i], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd >= 0)
            sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    for (guint i = 0; i < paths->len; i++)
        if (!file_sync(paths->pdata[i], error))
            return FALSE;
    return TRUE;
}

static gboolean collect_all(const char *path, G_GNUC_UNUSED gboolean is_folder, gpointer paths,
                            GError **error)
{
    return collect(path, FALSE, paths, error);
}

gboolean tree_sync(const char *root, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    return walk(root, collect_all, paths, error) && files_sync(paths, error);
}

static gboolean remove_one(const char *path, gboolean is_folder, G_GNUC_UNUSED gpointer data, GError **error)
{
    return unlinkat(AT_FDCWD, path, is_folder ? AT_REMOVEDIR : 0) == 0 || errno == ENOENT ||
           file_fail(error, "remove", path);
}

gboolean tree_remove(const char *path, GError **error)
{
    return walk(path, remove_one, NULL, error);
}
