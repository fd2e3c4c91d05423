#include "core/spool/cancel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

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

static gboolean interrupts_enabled;
static GPtrArray *interrupt_marks; /* their paths; NULL while Ctrl-C has its usual meaning */
static volatile sig_atomic_t interrupted;
static struct sigaction usual_action;

static void make_mark(const char *path)
{
    int saved = errno, fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (fd >= 0)
        close(fd);
    errno = saved;
}

static void mark_on_signal(G_GNUC_UNUSED int number)
{
    for (guint i = 0; i < interrupt_marks->len; i++)
        make_mark(interrupt_marks->pdata[i]);
    interrupted = TRUE;
}

void cancel_enable_interrupts(void)
{
    /* A shell starts a background command with SIGINT ignored, and it should then stay ignored. */
    interrupts_enabled = sigaction(SIGINT, NULL, &usual_action) == 0 && usual_action.sa_handler != SIG_IGN;
}

void cancel_on_interrupt(const Spool *spool, RequestKind kind, const char *name)
{
    if (!interrupts_enabled)
        return;
    /* The handler must not run while its list changes. */
    sigset_t interrupt, usual_mask;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &usual_mask);
    if (!interrupt_marks) {
        interrupt_marks = g_ptr_array_new_with_free_func(g_free);
        sigaction(
            SIGINT,
            &(struct sigaction){.sa_handler = mark_on_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)},
            NULL);
    }
    char *path = mark_path(spool, kind, name);
    g_ptr_array_add(interrupt_marks, path);
    if (interrupted)
        make_mark(path);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
}

void cancel_end_interrupt(gboolean answered)
{
    if (!interrupt_marks)
        return;
    sigaction(SIGINT, &usual_action, NULL);
    for (guint i = 0; interrupted && answered && i < interrupt_marks->len; i++)
        unlink(interrupt_marks->pdata[i]);
    g_clear_pointer(&interrupt_marks, g_ptr_array_unref);
}

gboolean cancel_was_interrupted(void)
{
    return interrupted;
}
