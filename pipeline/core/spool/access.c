#include "core/spool/access.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/outcome.h"

#define NO_GROUP ((gid_t)-1)
/* The mode bits of a folder in which senders drop requests. Setgid gives each request the senders' group, so
 * that the spool's owner can read it. The sticky bit stops one sender from replacing another's request. */
#define DROP_FOLDER (S_ISGID | S_ISVTX | 0070)

/* The spool's top entries, each with the permissions that the senders' group gets on it. */
static const struct {
    const char *name;
    enum {
        A_FILE,
        A_FOLDER,
        FOLDER_PER_KIND
    } shape;
    mode_t for_senders;
} ENTRIES[] = {
    {"work", A_FOLDER, 0},
    {"done", A_FOLDER, 0},
    {"failed", A_FOLDER, 0},
    {"analyses", A_FOLDER, 0},
    {"batches", A_FOLDER, 0},
    {"set-aside", A_FOLDER, 0},
    {"libraries", A_FOLDER, 0},
    {"ledger.jsonl", A_FILE, 0},
    {"catalog.cache", A_FILE, 0},
    {"assay.conf", A_FILE, 0040},
    {"locks", A_FOLDER, 0010},
    {"outputs", A_FOLDER, 0050},
    {"incoming", A_FOLDER, 0050},
    {"incoming", FOLDER_PER_KIND, DROP_FOLDER},
    {"replies", A_FOLDER, 0050},
    {"replies", FOLDER_PER_KIND, 0050},
    /* The spool's own folder comes last, so that senders cannot enter before the modes inside it are set. */
    {".", A_FOLDER, 0010},
};

static gboolean was_root;

uid_t access_caller(void)
{
    return was_root ? 0 : geteuid();
}

gboolean access_become_owner(const char *path, GError **error)
{
    struct stat status;
    if (geteuid() != 0 || stat(path, &status) != 0 || status.st_uid == 0)
        return TRUE;
    /* The kernel clears the parent-death signal when the user changes, so it is set again afterwards. */
    int death_signal = 0;
    prctl(PR_GET_PDEATHSIG, &death_signal);
    const struct passwd *owner = getpwuid(status.st_uid);
    gid_t group = owner ? owner->pw_gid : status.st_gid;
    if (owner) {
        /* From here on, find the owner's Python runtime and ~/.pgpass rather than root's. */
        g_setenv("HOME", owner->pw_dir, TRUE);
        g_unsetenv("XDG_DATA_HOME");
        g_unsetenv("XDG_CACHE_HOME");
    }
    if ((owner ? initgroups(owner->pw_name, group) : setgroups(0, NULL)) != 0 || setgid(group) != 0 ||
        setuid(status.st_uid) != 0)
        return file_fail(error, "become the owner of", path);
    prctl(PR_SET_PDEATHSIG, death_signal);
    was_root = TRUE;
    return TRUE;
}

static gboolean set_access(const char *path, gboolean is_folder, mode_t for_senders, gid_t senders,
                           GError **error)
{
    struct stat status;
    if (is_folder && !dir_make(path, error))
        return FALSE;
    if (stat(path, &status) != 0)
        return errno == ENOENT || file_fail(error, "read", path);
    gboolean shared = senders != NO_GROUP && for_senders;
    mode_t mode = (is_folder ? 0700 : 0600) | (shared ? for_senders : 0);
    return ((!shared || status.st_gid == senders || chown(path, (uid_t)-1, senders) == 0) &&
            ((status.st_mode & ALLPERMS) == mode || chmod(path, mode) == 0)) ||
           file_fail(error, "set who may use", path);
}

static gboolean lay_out_for(const Spool *spool, gid_t senders, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENTRIES); i++) {
        gboolean per_kind = ENTRIES[i].shape == FOLDER_PER_KIND;
        for (RequestKind kind = 0; kind < (per_kind ? REQUEST_KINDS : 1); kind++) {
            g_autofree char *path = g_build_filename(spool->root, ENTRIES[i].name,
                                                     per_kind ? request_kind_folder(kind) : NULL, NULL);
            if (!set_access(path, ENTRIES[i].shape != A_FILE, ENTRIES[i].for_senders, senders, error) ||
                (ENTRIES[i].shape != A_FILE && !file_sync(path, error)))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean access_lay_out(const Spool *spool, GError **error)
{
    /* The senders' group is stored nowhere but in the mode and group of the drop folders. */
    g_autofree char *folder = spool_incoming_path(spool, REQUEST_RECIPE, NULL);
    struct stat status;
    gboolean shared = stat(folder, &status) == 0 && (status.st_mode & ALLPERMS) == (0700 | DROP_FOLDER);
    return lay_out_for(spool, shared ? status.st_gid : NO_GROUP, error);
}

gboolean access_admit_group(const Spool *spool, const char *group, GError **error)
{
    if (!spool_prepare_writes(spool, error))
        return FALSE;
    const struct group *known = getgrnam(group);
    guint64 gid = known ? known->gr_gid : 0;
    if (!known && !g_ascii_string_to_unsigned(group, 10, 0, NO_GROUP - 1, &gid, NULL)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE, "there is no group \"%s\"", group);
        return FALSE;
    }
    if (geteuid() != 0 && gid != getegid() && !group_member((gid_t)gid)) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_USAGE,
                    "the spool's owner must be in the group %s, to read what its members send. "
                    "Add it with `usermod -aG %s OWNER`, and log in again",
                    group, group);
        return FALSE;
    }
    return lay_out_for(spool, (gid_t)gid, error);
}
