#include "core/base/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/text.h"

static gboolean shown;

void progress_show(const char *format, ...)
{
    struct winsize terminal;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0 || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_one_line(message, terminal.ws_col > 10 ? terminal.ws_col - 1 : 79);
    fprintf(stderr, "\r%s\033[K", line);
    shown = TRUE;
}

void progress_clear(void)
{
    if (shown)
        fputs("\r\033[K", stderr);
    shown = FALSE;
}
