#include "core/spool/cancel.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/interrupt.h"
#include "core/spool/incoming.h"

static char *mark_path(const Spool *spool, RequestKind kind, const char *key)
{
    g_autofree char *name = g_strconcat(CANCEL_PREFIX, key, NULL);
    return spool_incoming_path(spool, kind, name);
}

/* The paths at which a job's mark may lie. A mark is named after the job's id, or after its request's
 * filename. The latter counts only for names that Assay chose, which are unique: a mark on a name that is
 * used again could cancel the wrong request. */
static char **list_marks(const Spool *spool, const json_t *envelope)
{
    RequestKind kind = request_kind_named(json_text(envelope, "kind"));
    const char *name = json_text_or(envelope, "name", "");
    char **paths = g_new0(char *, 3);
    if (kind != REQUEST_KINDS) {
        paths[0] = mark_path(spool, kind, json_text(envelope, "job"));
        paths[1] = g_str_has_prefix(name, INCOMING_OWN_PREFIX) ? mark_path(spool, kind, name) : NULL;
    }
    return paths;
}

gboolean cancel_ask(const Spool *spool, RequestKind kind, const char *job, GError **error)
{
    g_autofree char *path = mark_path(spool, kind, job);
    return file_publish(path, "", 0, PUBLISH_DURABLE, error);
}

gboolean cancel_is_asked(const char *dir, const json_t *envelope)
{
    g_autofree char *root = g_canonicalize_filename("../..", dir);
    g_auto(GStrv) marks = list_marks(&(Spool){.root = root}, envelope);
    struct stat status;
    for (char **mark = marks; *mark; mark++)
        if (lstat(*mark, &status) == 0 &&
            (status.st_uid == geteuid() || status.st_uid == json_count(envelope, "uid")))
            return TRUE;
    return FALSE;
}

void cancel_forget(const Spool *spool, const json_t *envelope)
{
    g_auto(GStrv) marks = list_marks(spool, envelope);
    for (char **mark = marks; *mark; mark++)
        unlink(*mark);
}

void cancel_on_interrupt(const Spool *spool, RequestKind kind, const char *name)
{
    g_autofree char *path = mark_path(spool, kind, name);
    interrupt_add_mark(path);
}
