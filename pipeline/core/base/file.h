/* Files that appear whole or not at all. A failure is a G_FILE_ERROR that names the path. */
#pragma once

#include <glib.h>

/* A descriptor that is closed when it goes out of scope: `g_auto(Fd) fd = open(...)`. To keep it open, take
 * it with g_steal_fd(). */
typedef int Fd;
void fd_close(Fd fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, fd_close, -1)

typedef enum {
    PUBLISH_PLAIN = 0,
    PUBLISH_DURABLE = 1,   /* sync the file before the rename and its folder after it */
    PUBLISH_EXCLUSIVE = 2, /* fail with G_FILE_ERROR_EXIST rather than replace; the file is read-only */
    PUBLISH_PRIVATE = 4,   /* only its owner may read it */
    PUBLISH_READABLE = 8,  /* whoever can reach it may read it, whatever the umask */
} PublishFlags;

/* Sets "cannot ACTION PATH: cause" from errno and returns FALSE. */
gboolean file_fail(GError **error, const char *action, const char *path);

/* Writes all of `data`, or returns FALSE with errno set. */
gboolean fd_write_all(int fd, const void *data, size_t size);

#define FILE_DRAFT_PREFIX ".draft-"

/* A new hidden name in the folder of `path`. A file is written under that name, and then renamed to
 * `path`. */
char *file_draft_path(const char *path);

/* Writes a draft and renames it to `path`, so that a reader sees the old file or the whole new one. */
gboolean file_publish(const char *path, const void *data, size_t size, PublishFlags flags, GError **error);

/* Copies the first `size` bytes of `source` (fewer if it is shorter) into a new file. Neither atomic nor
 * synced. */
gboolean file_copy_from(int source, const char *path, size_t size, GError **error);

/* rename() that fails with EEXIST rather than replace a file. Returns FALSE with errno set. */
gboolean file_rename_new(const char *from, const char *to);

/* Each syncs files or folders to disk: one, several, or the folder that holds `path`. */
gboolean file_sync(const char *path, GError **error);
gboolean files_sync(const GPtrArray *paths, GError **error);
gboolean file_sync_parent(const char *path, GError **error);

/* Follows no link, so a link to nothing exists. */
gboolean file_exists(const char *path);

/* Makes a folder and its missing parents. */
gboolean dir_make(const char *path, GError **error);

/* Opens a folder and locks it with flock(), until the descriptor is closed. On failure errno is set too. */
Fd dir_lock(const char *path, int how, GError **error);

/* The names in a folder, dot files included, sorted. A missing folder has none. */
GPtrArray *dir_list(const char *path, GError **error);

/* The path, relative to `root`, of everything below it that is not a folder, sorted. Follows no link. */
GPtrArray *tree_list(const char *root, GError **error);

/* Syncs every file and folder below `root`, and `root`. */
gboolean tree_sync(const char *root, GError **error);

/* Removes a file, or a folder and all in it. A missing one is fine. Follows no link. */
gboolean tree_remove(const char *path, GError **error);
