#include "core/spool/work.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/code.h"
#include "core/base/text.h"
#include "core/spool/access.h"
#include "core/spool/jobdir.h"
#include "core/spool/ledger.h"

/* The name that the sender's file has in the job's folder, from being moved there until it has been copied to
 * JOB_REQUEST. */
#define CLAIMED "claimed"

enum {
    /* A request that is over limits.request_mb is still copied, so that its reply can give its hash. One that
     * is over this size is not. */
    MAX_COPIED_MB = 128
};

char *work_path(const Work *work, const char *name)
{
    return g_build_filename(work->dir, name, NULL);
}

static char *beside_job(const Spool *spool, const char *id, const char *suffix)
{
    g_autofree char *dir = spool_work_path(spool, id);
    return g_strconcat(dir, suffix, NULL);
}

char *work_pending_reply_path(const Spool *spool, const char *id)
{
    return beside_job(spool, id, ".reply");
}

gboolean work_is_sealed(const Spool *spool, const char *id)
{
    g_autofree char *path = work_pending_reply_path(spool, id);
    return file_exists(path);
}

gboolean work_set_lent(const Spool *spool, const char *id, gboolean lent, GError **error)
{
    g_autofree char *path = beside_job(spool, id, ".held");
    return lent ? file_publish(path, "", 0, PUBLISH_DURABLE, error) : tree_remove(path, error);
}

gboolean work_is_lent(const Spool *spool, const char *id)
{
    g_autofree char *path = beside_job(spool, id, ".held");
    return file_exists(path);
}

gboolean work_awaits_slurm(const Spool *spool, const char *id)
{
    g_autofree char *dir = spool_work_path(spool, id);
    return !jobdir_has(dir, JOB_CHECKED) && file_exists(dir) && work_is_lent(spool, id);
}

void work_free(Work *work)
{
    if (work->lock >= 0)
        close(work->lock);
    json_decref(work->envelope);
    g_free(work->dir);
    g_free(work->id);
    g_free(work);
}

/* Takes ownership of `dir`. If the folder cannot be locked, `lock` is -1 and errno says why. */
static Work *work_lock(const char *id, char *dir, int how)
{
    Work *work = g_new(Work, 1);
    *work = (Work){.id = g_strdup(id), .dir = dir};
    work->lock = dir_lock(dir, how, NULL);
    return work;
}

char *work_request_name(const json_t *envelope)
{
    const char *escaped = json_text(envelope, "name_escaped");
    return escaped ? g_uri_unescape_string(escaped, "/") : g_strdup(json_text_or(envelope, "name", ""));
}

static void set_sender(json_t *envelope, uid_t uid)
{
    const struct passwd *user = getpwuid(uid);
    g_autofree char *number = g_strdup_printf("%u", uid);
    json_put_text(envelope, "user", user ? user->pw_name : number);
    json_object_set_new(envelope, "uid", json_integer(uid));
}

static gboolean publish_envelope(const Work *work, GError **error)
{
    g_autofree char *path = work_path(work, JOB_ENVELOPE);
    return json_publish(path, work->envelope, PUBLISH_DURABLE, error);
}

int work_compare_order(const json_t *a, const json_t *b)
{
    gint64 first = json_object_get(a, "after_seq") ? json_count(a, "after_seq") : -1;
    gint64 second = json_object_get(b, "after_seq") ? json_count(b, "after_seq") : -1;
    return first != second ? (first > second) - (first < second)
                           : g_strcmp0(json_text(a, "job"), json_text(b, "job"));
}

static gboolean set_after_seq(const Spool *spool, json_t *envelope, GError **error)
{
    gint64 seq = ledger_last_seq(spool, error);
    json_object_set_new(envelope, "after_seq", json_integer(seq));
    return seq >= 0;
}

gboolean work_reset_order(const Spool *spool, const Work *work, GError **error)
{
    g_autofree char *path = work_path(work, JOB_ENVELOPE);
    json_auto_t *envelope = json_read(path, error);
    return envelope && set_after_seq(spool, envelope, error) &&
           json_publish(path, envelope, PUBLISH_DURABLE, error);
}

/* Makes a job's folder, locks it and writes its envelope. If we are killed before it also holds a request,
 * work_adopt() removes it. */
static Work *begin_job(const Spool *spool, const char *kind, const char *name, uid_t sender, GError **error)
{
    g_autofree char *id = spool_new_job_id(), *dir = spool_work_path(spool, id), *now = text_time_now();
    if (!dir_make(dir, error))
        return NULL;
    g_autoptr(Work) work = work_lock(id, g_strdup(dir), LOCK_EX);
    /* Before we had the lock, another watcher mistook the empty folder for a leftover and removed it. */
    if (!file_exists(dir))
        return begin_job(spool, kind, name, sender, error);
    if (work->lock < 0) {
        file_fail(error, "lock", dir);
        return NULL;
    }
    work->kind = request_kind_named(kind);
    work->envelope =
        json_pack("{ss ss so ss}", "job", id, "kind", kind, "name", json_from_text(name), "received_at", now);
    g_autofree char *escaped =
        g_utf8_validate(name, -1, NULL) ? NULL : g_uri_escape_string(name, NULL, FALSE);
    json_put_text(work->envelope, "name_escaped", escaped);
    set_sender(work->envelope, sender);
    if (set_after_seq(spool, work->envelope, error) && publish_envelope(work, error) &&
        file_sync_parent(dir, error))
        return g_steal_pointer(&work);
    tree_remove(dir, NULL);
    return NULL;
}

/* Opens `claimed` into `fd` and returns NULL, or returns the reason, as {code, message}, for which the
 * request is refused. After any other failure it returns NULL with `fd` negative. */
static json_t *open_claimed(const char *claimed, const struct stat *status, Fd *fd)
{
    const char *what = S_ISDIR(status->st_mode)    ? "a folder"
                       : S_ISLNK(status->st_mode)  ? "a symbolic link"
                       : S_ISFIFO(status->st_mode) ? "a FIFO"
                                                   : "a special file";
    if (!S_ISREG(status->st_mode)) {
        g_autofree char *message = g_strconcat("the request must be a regular file, but is ", what, NULL);
        return code_note(CODE_NOT_A_FILE, AS_REASON, message);
    }
    if (status->st_size > megabytes(MAX_COPIED_MB)) {
        g_autofree char *message =
            g_strdup_printf("the request is %jd MB, far over the limit (limits.request_mb)",
                            (intmax_t)(status->st_size / megabytes(1)));
        return code_note(CODE_REQUEST_TOO_LARGE, AS_REASON, message);
    }
    *fd = open(claimed, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (*fd < 0 && errno == EACCES)
        return code_note(CODE_REQUEST_UNREADABLE, AS_REASON,
                         "the request's permissions do not let Assay's user read it");
    return NULL;
}

/* Moves a request that cannot be copied to set-aside/, since history may hold only regular files that can be
 * hashed. The job goes on with an empty request, and lint reports the `refusal`. */
static gboolean set_aside(const Spool *spool, Work *work, const char *claimed, json_t *refusal,
                          GError **error)
{
    g_autofree char *folder = spool_set_aside_path(spool, NULL),
                    *path = spool_set_aside_path(spool, work->id);
    g_autofree char *request = work_path(work, JOB_REQUEST);
    json_object_set_new(
        refusal, "hint",
        json_sprintf("Send a readable file of JSON. What was sent is kept as set-aside/%s.", work->id));
    json_object_set(work->envelope, "refusal", refusal);
    return publish_envelope(work, error) && file_publish(request, "", 0, PUBLISH_DURABLE, error) &&
           dir_make(folder, error) && (rename(claimed, path) == 0 || file_fail(error, "write", path));
}

/* Replaces the claimed file, which its sender can still write to, with a copy. */
static gboolean copy_claimed(const Spool *spool, Work *work, GError **error)
{
    g_autofree char *claimed = work_path(work, CLAIMED), *request = work_path(work, JOB_REQUEST);
    g_autofree char *incoming = spool_incoming_path(spool, work->kind, NULL),
                    *draft = file_draft_path(request);
    struct stat status;
    if (lstat(claimed, &status) != 0)
        return errno == ENOENT || file_fail(error, "read", claimed);
    if (!file_sync(work->dir, error) || !file_sync(incoming, error))
        return FALSE;
    if (status.st_uid != json_count(work->envelope, "uid")) {
        set_sender(work->envelope, status.st_uid);
        if (!publish_envelope(work, error))
            return FALSE;
    }
    g_auto(Fd) fd = -1;
    json_auto_t *refusal = open_claimed(claimed, &status, &fd);
    if (refusal)
        return set_aside(spool, work, claimed, refusal, error);
    if (fd < 0)
        return file_fail(error, "read", claimed);
    return file_copy_from(fd, draft, (size_t)status.st_size, error) && file_sync(draft, error) &&
           (rename(draft, request) == 0 || file_fail(error, "write", request)) &&
           file_sync(work->dir, error) && tree_remove(claimed, error);
}

Work *work_claim(const Spool *spool, RequestKind kind, const char *name, GError **error)
{
    g_autofree char *path = spool_incoming_path(spool, kind, name);
    struct stat status;
    g_autoptr(Work) work = lstat(path, &status) == 0
                               ? begin_job(spool, request_kind_name(kind), name, status.st_uid, error)
                               : NULL;
    if (!work)
        return NULL;
    g_autofree char *claimed = work_path(work, CLAIMED);
    if (rename(path, claimed) != 0) {
        if (errno != ENOENT)
            file_fail(error, "take", path);
        tree_remove(work->dir, NULL);
        return NULL;
    }
    return copy_claimed(spool, work, error) ? g_steal_pointer(&work) : NULL;
}

static Work *create_job(const Spool *spool, const char *kind, const char *name, const char *bytes,
                        size_t size, GError **error)
{
    g_autoptr(Work) work = begin_job(spool, kind, name, access_caller(), error);
    g_autofree char *request = work ? work_path(work, JOB_REQUEST) : NULL;
    return work && file_publish(request, bytes, size, PUBLISH_DURABLE, error) ? g_steal_pointer(&work) : NULL;
}

Work *work_create(const Spool *spool, RequestKind kind, const char *name, const char *bytes, size_t size,
                  GError **error)
{
    return create_job(spool, request_kind_name(kind), name, bytes, size, error);
}

Work *work_create_event(const Spool *spool, const char *kind, const char *request, GError **error)
{
    return create_job(spool, kind, kind, request, strlen(request), error);
}

gboolean work_is_event(const json_t *envelope)
{
    const char *kind = json_text(envelope, "kind");
    return kind && request_kind_named(kind) == REQUEST_KINDS;
}

gboolean work_is_gc(const json_t *envelope)
{
    return g_strcmp0(json_text(envelope, "kind"), JOB_KIND_GC) == 0;
}

Work *work_adopt(const Spool *spool, const char *id, gboolean *busy, GError **error)
{
    *busy = FALSE;
    g_autofree char *place = spool_find_job(spool, id);
    if (!place)
        return NULL;
    g_autoptr(Work) work = work_lock(id, spool_path(spool, place), LOCK_EX | LOCK_NB);
    if (work->lock < 0 && errno != EWOULDBLOCK && errno != ENOENT) {
        file_fail(error, "lock", work->dir);
        return NULL;
    }
    /* A job that has moved into history since we found it counts as busy, so that the caller looks again. */
    *busy = work->lock < 0 || !file_exists(work->dir);
    g_autofree char *envelope = work_path(work, JOB_ENVELOPE);
    gboolean sealed = work_is_sealed(spool, id);
    if (*busy || !(sealed || g_str_has_prefix(place, "work/")))
        return NULL;
    if (!sealed && !jobdir_has(work->dir, CLAIMED) && !jobdir_has(work->dir, JOB_REQUEST)) {
        tree_remove(work->dir, error);
        return NULL;
    }
    if (!(work->envelope = json_read(envelope, error)))
        return NULL;
    if (!sealed && work_is_event(work->envelope)) {
        /* Remove the request first. A kill after that leaves a folder with no request, which the test above
         * removes next time. */
        g_autofree char *request = work_path(work, JOB_REQUEST);
        if (tree_remove(request, error))
            tree_remove(work->dir, error);
        return NULL;
    }
    work->kind = request_kind_named(json_text(work->envelope, "kind"));
    return work->kind == REQUEST_KINDS || copy_claimed(spool, work, error) ? g_steal_pointer(&work) : NULL;
}

GPtrArray *work_list(const Spool *spool, GError **error)
{
    g_autofree char *folder = spool_work_path(spool, NULL);
    g_autoptr(GPtrArray) names = dir_list(folder, error);
    if (!names)
        return NULL;
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        if (g_str_has_suffix(name, ".reply"))
            *strrchr(name, '.') = '\0';
        if (spool_is_job_id(name) && !(ids->len && g_str_equal(name, ids->pdata[ids->len - 1])))
            g_ptr_array_add(ids, g_strdup(name));
    }
    return ids;
}

json_t *work_read_envelope(const Spool *spool, const char *id)
{
    json_t *envelope = NULL;
    /* Try twice, since the job may move into history between being found and being read. */
    for (int tries = 0; !envelope && tries < 2; tries++) {
        g_autofree char *place = spool_find_job(spool, id), *dir = place ? spool_path(spool, place) : NULL;
        envelope = dir ? jobdir_read(dir, JOB_ENVELOPE) : NULL;
    }
    return envelope;
}
