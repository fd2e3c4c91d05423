#include "core/spool/presence.h"

#include <fcntl.h>

Fd presence_announce(const Spool *spool, GError **error)
{
    g_autofree char *path = spool_lock_path(spool, "watcher");
    g_auto(Fd) fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0)
        return g_steal_fd(&fd);
    file_fail(error, "lock", path);
    return -1;
}

gboolean presence_of_watcher(const Spool *spool)
{
    g_autofree char *path = spool_lock_path(spool, "watcher");
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    struct flock probe = {.l_type = F_WRLCK};
    return fd >= 0 && fcntl(fd, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
}
