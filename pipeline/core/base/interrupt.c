#include "core/base/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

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

void interrupt_enable(void)
{
    /* A shell starts a background command with SIGINT ignored, and it should then stay ignored. */
    interrupts_enabled = sigaction(SIGINT, NULL, &usual_action) == 0 && usual_action.sa_handler != SIG_IGN;
}

void interrupt_add_mark(const char *path)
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
    g_ptr_array_add(interrupt_marks, g_strdup(path));
    if (interrupted)
        make_mark(path);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
}

void interrupt_end(gboolean answered)
{
    if (!interrupt_marks)
        return;
    sigaction(SIGINT, &usual_action, NULL);
    for (guint i = 0; interrupted && answered && i < interrupt_marks->len; i++)
        unlink(interrupt_marks->pdata[i]);
    g_clear_pointer(&interrupt_marks, g_ptr_array_unref);
}

gboolean interrupt_happened(void)
{
    return interrupted;
}
