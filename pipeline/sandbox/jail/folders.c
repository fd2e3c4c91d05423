/* A jail's folders: memory file systems of its own, or at the weak level plain folders. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox/jail/jail.h"

enum {
    MAX_FILES = 10000,
    MOUNT_FLAGS = MS_NOSUID | MS_NODEV | MS_NOEXEC
};

static char paths[FOLDERS][PATH_MAX] = {
    [FOLDER_DATA] = "/job/data", [FOLDER_OUTPUTS] = "/job/out", [FOLDER_TEMPORARY] = "/tmp"};

const char *jail_folder(Folder folder)
{
    return paths[folder];
}

static void join(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    require(snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX, "name a file");
}

/* A size of 0 is no limit. */
static void mount_memory(Folder folder, int64_t bytes)
{
    char options[80];
    snprintf(options, sizeof options, "mode=0755,size=%" PRId64 ",nr_inodes=%d", bytes, MAX_FILES);
    require(mount("tmpfs", paths[folder], "tmpfs", MOUNT_FLAGS, options) == 0, "mount a folder");
}

void folders_mount_scratch(void)
{
    require(unshare(CLONE_NEWNS) == 0, "make a mount namespace");
    mount_memory(FOLDER_OUTPUTS, 0);
}

void folders_unmount_scratch(void)
{
    require(umount2(paths[FOLDER_OUTPUTS], MNT_DETACH) == 0, "unmount a folder");
}

/* Mounts the jail's own /tmp. That would hide a runtime that is installed under /tmp, so whatever the
 * server's /tmp holds is bound into the new one. */
static void mount_temporary(int64_t bytes)
{
    DIR *covered = opendir(paths[FOLDER_TEMPORARY]);
    require(covered && fchdir(dirfd(covered)) == 0, "read /tmp");
    mount_memory(FOLDER_TEMPORARY, bytes);
    for (const struct dirent *entry; (entry = readdir(covered));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        char path[PATH_MAX];
        join(path, paths[FOLDER_TEMPORARY], entry->d_name);
        require((entry->d_type == DT_DIR ? mkdir(path, 0755) : mknod(path, S_IFREG | 0644, 0)) == 0 &&
                    mount(entry->d_name, path, NULL, MS_BIND | MS_REC, NULL) == 0,
                "show the runtime under /tmp");
    }
    closedir(covered);
}

static void make_plain(Folder folder, const char *root, const char *name)
{
    join(paths[folder], root, name);
    require(mkdir(paths[folder], 0755) == 0, "make a folder");
}

void folders_make(const char *root, int64_t disk_bytes)
{
    umask(022);
    if (root) {
        make_plain(FOLDER_DATA, root, "data");
        make_plain(FOLDER_OUTPUTS, root, "out");
        make_plain(FOLDER_TEMPORARY, root, "tmp");
    } else {
        mount_memory(FOLDER_DATA, 0);
        mount_memory(FOLDER_OUTPUTS, disk_bytes);
        mount_temporary(disk_bytes);
    }
    char cwd[PATH_MAX];
    join(cwd, paths[FOLDER_TEMPORARY], "assay-cwd");
    require(mkdir(cwd, 0755) == 0 && chdir(cwd) == 0, "make the working folder");
}

/* The script gets a copy, since through the stage's descriptor it might reach the file in the job's
 * folder. */
void folders_add_input(int input, const char *name, int openings)
{
    char path[PATH_MAX];
    join(path, paths[FOLDER_DATA], name);
    int copy = open(path, O_WRONLY | O_CREAT | O_EXCL, 0444);
    require(copy >= 0, "create an input");
    for (ssize_t copied = 1; copied > 0;) {
        copied = sendfile(copy, input, NULL, INT_MAX);
        require(copied >= 0, "copy an input");
    }
    close(copy);
    close(input);
    require(inotify_add_watch(openings, path, IN_OPEN | IN_ONESHOT) >= 0, "watch an input");
}

void folders_seal_inputs(const char *root)
{
    if (!root)
        require(mount(NULL, paths[FOLDER_DATA], NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | MOUNT_FLAGS, NULL) ==
                    0,
                "make the inputs read-only");
}
