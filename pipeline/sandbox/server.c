/* The owner's side of a server. The work is done by assay-sandbox (launcher/), a child of ours. */
#include "sandbox/server.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/install.h"
#include "core/base/outcome.h"
#include "core/base/process.h"
#include "sandbox/runtime.h"

#define LAUNCHER "assay-sandbox"

enum {
    COMPLAINT_BYTES = 2000,
    EXIT_SECONDS = 2
};

struct SandboxServer {
    GPid pid; /* 0 once reaped, and for one that was handed to us */
    gboolean handed;
    int wait_status;
    Fd socket;
    Fd stamps; /* the launcher's standard output: runtime_stamps() */
    Fd log;    /* its standard error */
    char *python;
    gboolean allow_weak;
};

int sandbox_server_handed(void)
{
    const char *text = g_getenv(SANDBOX_FD_VARIABLE);
    gint64 fd;
    int type;
    return text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &fd, NULL) &&
                   getsockopt((int)fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
                   type == SOCK_SEQPACKET
               ? (int)fd
               : -1;
}

static SandboxServer *server_new(const Settings *settings)
{
    SandboxServer *server = g_new(SandboxServer, 1);
    *server = (SandboxServer){.socket = -1,
                              .stamps = -1,
                              .log = -1,
                              .python = runtime_python(settings),
                              .allow_weak = settings->sandbox.allow_weak_isolation};
    return server;
}

SandboxServer *sandbox_server_start(const Settings *settings, gboolean warm, GError **error)
{
    static gboolean asked;
    int handed = asked ? -1 : sandbox_server_handed();
    asked = TRUE;
    if (handed < 0 || fcntl(handed, F_SETFD, FD_CLOEXEC) != 0)
        return sandbox_server_start_own(settings, warm, error);
    SandboxServer *server = server_new(settings);
    server->handed = TRUE;
    server->socket = handed;
    return server;
}

SandboxServer *sandbox_server_start_own(const Settings *settings, gboolean warm, GError **error)
{
    g_autoptr(SandboxServer) server = server_new(settings);
    server->stamps = memfd_create("stamps", MFD_CLOEXEC);
    server->log = memfd_create("log", MFD_CLOEXEC);
    int ends[2] = {-1, -1};
    int paired = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends);
    server->socket = ends[0];
    g_auto(Fd) far_end = ends[1];
    if (paired != 0 || server->stamps < 0 || server->log < 0) {
        file_fail(error, "start", "the sandbox server");
        return NULL;
    }
    g_autofree char *launcher = install_program(LAUNCHER);
    const char *argv[] = {launcher, server->python, warm ? "warm" : "cold",
                          server->allow_weak ? "allow-weak" : "namespaces", NULL};
    ProcessOptions options = {
        .in = far_end, .out = server->stamps, .err = server->log, .death_signal = SIGTERM};
    server->pid = process_start(argv, &options, error);
    return server->pid > 0 ? g_steal_pointer(&server) : NULL;
}

int sandbox_server_fd(const SandboxServer *server)
{
    return server->socket;
}

/* FALSE while the launcher has not yet written the stamps, since it has loaded nothing before that. */
static gboolean was_upgraded(const SandboxServer *server)
{
    char text[16384];
    ssize_t size = pread(server->stamps, text, sizeof text, 0);
    json_auto_t *stamps = size > 0 ? json_loadb(text, (size_t)size, 0, NULL) : NULL;
    return runtime_changed(stamps);
}

gboolean sandbox_server_stale(SandboxServer *server, const Settings *settings)
{
    if (server->pid > 0 && waitpid(server->pid, &server->wait_status, WNOHANG) != 0)
        server->pid = 0;
    g_autofree char *python = runtime_python(settings);
    gboolean dead =
        server->handed ? poll(&(struct pollfd){.fd = server->socket}, 1, 0) == 1 : server->pid == 0;
    return dead || !g_str_equal(python, server->python) ||
           server->allow_weak != settings->sandbox.allow_weak_isolation || was_upgraded(server);
}

void sandbox_server_explain(SandboxServer *server, GError **error)
{
    if (server->pid > 0)
        server->wait_status = process_wait(server->pid, EXIT_SECONDS, NULL);
    server->pid = 0;
    char said[COMPLAINT_BYTES + 1] = "";
    off_t size = lseek(server->log, 0, SEEK_END);
    gboolean has_log = pread(server->log, said, COMPLAINT_BYTES, MAX(size - COMPLAINT_BYTES, 0)) > 0;
    gboolean permanent =
        has_log && WIFEXITED(server->wait_status) && WEXITSTATUS(server->wait_status) == OUTCOME_FAULT;
    g_autofree char *ending = process_describe(server->wait_status);
    const char *cause = g_strchomp(said) + (g_str_has_prefix(said, LAUNCHER ": ") ? sizeof LAUNCHER + 1 : 0);
    if (permanent)
        g_set_error_literal(error, ASSAY_ERROR, OUTCOME_FAULT, cause);
    else
        g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY, "the sandbox server ended with %s%s%s", ending,
                    has_log ? "\n" : "", cause);
}

void sandbox_server_free(SandboxServer *server)
{
    if (server->pid > 0) {
        kill(server->pid, SIGTERM);
        process_wait(server->pid, 5 * EXIT_SECONDS, NULL);
    }
    fd_close(server->socket);
    fd_close(server->stamps);
    fd_close(server->log);
    g_free(server->python);
    g_free(server);
}
