#include "core/job/resident.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/message.h"

int resident_line(void)
{
    const char *number = g_getenv(RESIDENT_VARIABLE);
    gint64 fd;
    return number && g_ascii_string_to_signed(number, 10, 0, G_MAXINT, &fd, NULL) ? (int)fd : -1;
}

static gboolean set_streams(int in, int out)
{
    fflush(stdout);
    return dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(out, STDERR_FILENO) >= 0;
}

char *resident_next_job(int line, Outcome outcome)
{
    g_auto(Fd) nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    char byte = (char)outcome, dir[PATH_MAX + 1] = "";
    if (!set_streams(nothing, nothing) || send(line, &byte, 1, MSG_NOSIGNAL) != 1)
        _exit((int)outcome);
    int fds[RESIDENT_FDS] = {-1, -1}, count = RESIDENT_FDS;
    message_receive(line, dir, PATH_MAX, fds, &count);
    g_auto(Fd) lock = fds[RESIDENT_LOCK];
    g_auto(Fd) log = fds[RESIDENT_LOG];
    return set_streams(lock, log) && *dir ? g_strdup(dir) : NULL;
}
