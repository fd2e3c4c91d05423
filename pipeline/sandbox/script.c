/* A stage's side of protocol.h. */
#include "sandbox/script.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/outcome.h"
#include "core/base/process.h"
#include "sandbox/log.h"
#include "sandbox/runtime.h"

enum {
    STARTUP_SECONDS = 300,
    MESSAGE_BYTES = 65536
};

typedef struct Session {
    Script *script;
    const Settings *settings;
    int cancel;
    Fd lease, leased[LEASE_FDS], jail[JAIL_FDS];
    ScriptLog *log;
    json_t *stamps;           /* of the runtime, as the server loaded it */
    gint64 started, deadline; /* on the monotonic clock; `started` is 0 until the script starts */
    gboolean over;
} Session;

void kept_jail_free(Session *session)
{
    fd_close(session->lease);
    for (int i = 0; i < LEASE_FDS; i++)
        fd_close(session->leased[i]);
    for (int i = 0; i < JAIL_FDS; i++)
        fd_close(session->jail[i]);
    script_log_free(session->log);
    json_decref(session->stamps);
    g_free(session);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, kept_jail_free)

static Script *script_new(json_t *task)
{
    Script *script = g_new0(Script, 1);
    script->task = task;
    script->inputs = g_ptr_array_new_with_free_func(g_free);
    script->clock = g_get_real_time();
    script->log = g_string_new(NULL);
    return script;
}

Tier script_tier(const char *source)
{
    static const char *const SIGNS[TIERS] = {
        [TIER_MATPLOTLIB] = "\\b(matplotlib|pylab)\\b|\\.(plot|hist|boxplot|background_gradient)[.(]",
        [TIER_SEABORN] = "\\b(seaborn|scipy)\\b",
        [TIER_STATSMODELS] = "\\bstatsmodels\\b|\\btrendline *= *.(ols|lowess)"};
    Tier tier = TIERS - 1;
    while (tier > TIER_PLOTLY && !g_regex_match_simple(SIGNS[tier], source, G_REGEX_RAW, 0))
        tier--;
    return tier;
}

Script *script_new_run(const char *source, int seed)
{
    return script_new(json_pack("{ss so si si}", "action", "run", "script", json_from_text(source), "seed",
                                seed, "tier", (int)script_tier(source)));
}

Script *script_new_check(const char *source, json_t *filenames)
{
    return script_new(
        json_pack("{ss so sO}", "action", "check", "script", json_from_text(source), "inputs", filenames));
}

void script_free(Script *script)
{
    json_decref(script->task);
    json_decref(script->report);
    json_decref(script->about);
    g_ptr_array_unref(script->inputs);
    g_string_free(script->log, TRUE);
    g_free(script->opened);
    g_free(script);
}

static gboolean server_failed(GError **error, const char *how)
{
    g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY, "the sandbox server %s", how);
    return FALSE;
}

static gboolean take_lease(Session *session, int server, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return file_fail(error, "call", "the sandbox server");
    session->lease = ends[0];
    char tier = (char)json_count(session->script->task, "tier");
    gboolean sent = message_send(server, &tier, 1, &ends[1], 1);
    close(ends[1]);
    struct pollfd answer = {.fd = session->lease, .events = POLLIN};
    if (!sent || TEMP_FAILURE_RETRY(poll(&answer, 1, STARTUP_SECONDS * 1000)) != 1)
        return server_failed(error, "does not answer");
    char about[MESSAGE_BYTES];
    int count = LEASE_FDS;
    ssize_t size = message_receive(session->lease, about, sizeof about, session->leased, &count);
    if (size <= 0 || count != LEASE_FDS)
        return server_failed(error, "is gone");
    json_decref(session->script->about);
    session->script->about = json_loadb(about, (size_t)size, 0, NULL);
    session->stamps = json_incref(json_object_get(session->script->about, "stamps"));
    json_object_del(session->script->about, "stamps");
    if (g_strcmp0(json_text(session->script->about, "isolation"), "weak") == 0 &&
        !session->settings->sandbox.allow_weak_isolation)
        return server_failed(error, "has weak isolation, which this job does not allow");
    return TRUE;
}

static void close_element(gpointer fd)
{
    fd_close(*(int *)fd);
}

static gboolean send_order(const Session *session, GError **error)
{
    const Script *script = session->script;
    g_assert(script->inputs->len < MESSAGE_MAX_FDS);
    g_autofree JailOrder *order = g_new0(JailOrder, 1);
    order->memory_bytes =
        megabytes(script->memory_mb ? script->memory_mb : session->settings->sandbox.memory_mb);
    order->disk_bytes = megabytes(session->settings->sandbox.disk_mb);
    order->threads = session->settings->sandbox.threads;
    order->clock = script->clock;

    g_autoptr(GArray) fds = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(fds, close_element);
    json_auto_t *asked = json_copy(script->task), *names = json_array();
    for (guint i = 0; i < script->inputs->len; i++)
        json_array_append_new(names, json_from_text(strrchr(script->inputs->pdata[i], '/') + 1));
    json_put(asked, "next_inputs", script->kept && script->inputs->len ? names : NULL);
    g_autofree char *task = json_line(asked);
    int fd = memfd_create("task", MFD_CLOEXEC);
    g_array_append_val(fds, fd);
    if (fd < 0 || !fd_write_all(fd, task, strlen(task)) || lseek(fd, 0, SEEK_SET) != 0)
        return file_fail(error, "hand over", "the script");
    for (guint i = 0; i < script->inputs->len; i++) {
        const char *path = script->inputs->pdata[i];
        if ((fd = open(path, O_RDONLY | O_CLOEXEC)) < 0)
            return file_fail(error, "read", path);
        g_array_append_val(fds, fd);
        g_strlcpy(order->names[i], strrchr(path, '/') + 1, sizeof order->names[i]);
    }
    size_t size = offsetof(JailOrder, names) + script->inputs->len * sizeof *order->names;
    int line = session->leased[LEASE_LINE];
    /* EPIPE and ECONNRESET mean that the jail has died. The server will send its wait status, which says
     * more. */
    if (!message_send(line, order, size, (int *)fds->data, (int)fds->len) && errno != EPIPE &&
        errno != ECONNRESET)
        return file_fail(error, "hand over", "the inputs");
    if (!script->kept)
        shutdown(line, SHUT_WR);
    return TRUE;
}

static void end_with(Session *session, ScriptEnding ending)
{
    session->script->ending = ending;
    session->over = TRUE;
}

static void start_clock(Session *session)
{
    session->started = g_get_monotonic_time();
    double own = session->script->most_seconds,
           seconds = own ? own : session->settings->sandbox.script_seconds;
    session->deadline = session->started + (gint64)(seconds * G_USEC_PER_SEC);
}

/* Takes the jail's next message. Returns FALSE when there will be no more. */
static gboolean read_jail_message(Session *session)
{
    g_autofree char *text = g_malloc(MESSAGE_BYTES);
    gboolean first = session->jail[0] < 0;
    int count = first ? JAIL_FDS : 0;
    ssize_t size = message_receive(session->leased[LEASE_LINE], text, MESSAGE_BYTES, session->jail, &count);
    if (size <= 0 || first)
        return size > 0 && count == JAIL_FDS;
    if (!session->started) {
        start_clock(session);
        return TRUE;
    }
    Script *script = session->script;
    script->report = json_loadb(text, (size_t)size, 0, NULL);
    if (json_is_integer(json_object_get(script->report, "status")))
        end_with(session, json_count(script->report, "status") == 0 ? SCRIPT_SUCCEEDED : SCRIPT_FAILED);
    else
        g_clear_pointer(&script->report, json_decref);
    return FALSE;
}

/* Reads the wait status of a jail that ended without a report. SIGKILL can come only from outside, such as
 * from the kernel when memory is short, so it is not counted as the script's failure. */
static gboolean read_status(Session *session, GError **error)
{
    int status;
    if (recv(session->lease, &status, sizeof status, 0) != sizeof status)
        return server_failed(error, "died while a script ran");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return server_failed(error,
                             "lost a script, which was killed from outside (is the host short of memory?)");
    if (session->started) {
        session->script->wait_status = status;
        end_with(session, status == 0 ? SCRIPT_SUCCEEDED : SCRIPT_FAILED);
        return TRUE;
    }
    script_log_finish(session->log, session->leased[LEASE_LOG], session->script->log);
    g_autofree char *ending = process_describe(status);
    g_set_error(error, ASSAY_ERROR, status == W_EXITCODE(OUTCOME_FAULT, 0) ? OUTCOME_FAULT : OUTCOME_RETRY,
                "the sandbox ended with %s before the script started\n%s", ending, session->script->log->str);
    return FALSE;
}

static gboolean wait_for_end(Session *session, GError **error)
{
    struct pollfd events[] = {{session->cancel, POLLIN, 0},
                              {session->leased[LEASE_LOG], POLLIN, 0},
                              {session->leased[LEASE_LINE], POLLIN, 0},
                              {session->lease, POLLIN, 0}};
    struct pollfd *cancel = &events[0], *log = &events[1], *line = &events[2], *lease = &events[3];
    while (!session->over) {
        gint64 left = session->deadline - g_get_monotonic_time();
        if (TEMP_FAILURE_RETRY(poll(events, G_N_ELEMENTS(events), (int)(MAX(left, 0) / 1000 + 1))) < 0)
            return file_fail(error, "wait for", "the script");
        if (log->revents && !script_log_read(session->log, log->fd))
            log->fd = -1;
        if (line->revents)
            line->fd = read_jail_message(session) ? line->fd : -1;
        else if (lease->revents)
            return read_status(session, error);
        else if (cancel->revents)
            end_with(session, SCRIPT_CANCELLED);
        else if (script_log_total(session->log) > megabytes(session->settings->sandbox.disk_mb) &&
                 session->started)
            end_with(session, SCRIPT_FLOODED);
        else if (left <= 0 && !session->started)
            return server_failed(error, "did not start the script in time");
        else if (left <= 0)
            end_with(session, SCRIPT_TIMED_OUT);
    }
    return TRUE;
}

static void read_opened_inputs(Script *script, int openings)
{
    script->opened = g_new0(gboolean, script->inputs->len);
    /* The watches are on files, so no event carries a name and all have the same size. */
    for (struct inotify_event event; read(openings, &event, sizeof event) == sizeof event;)
        if ((event.mask & IN_OPEN) && event.wd >= 1 && (guint)event.wd <= script->inputs->len)
            script->opened[event.wd - 1] = TRUE;
}

/* FALSE if the inputs are too large, or the jail does not take them. It is not trusted to, so nothing waits.
 */
static gboolean send_next_inputs(const Session *session)
{
    gsize total = 0;
    for (guint i = 0; i < session->script->inputs->len; i++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(session->script->inputs->pdata[i], FALSE, NULL);
        gsize size = file ? g_mapped_file_get_length(file) : 0;
        total += size;
        if (!size || total > KEPT_INPUT_BYTES ||
            send(session->leased[LEASE_LINE], g_mapped_file_get_contents(file), size,
                 MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
            return FALSE;
    }
    return TRUE;
}

/* NULL unless the script has run in the jail that was kept, and has not failed there. An earlier run may be
 * to blame for a failure. */
static Session *run_in_kept_jail(Script *script, int cancel)
{
    g_autoptr(Session) session = script->kept ? g_steal_pointer(script->kept) : NULL;
    if (!session)
        return NULL;
    session->script = script;
    session->cancel = cancel;
    session->over = FALSE;
    script_log_free(session->log);
    session->log = script_log_new((size_t)session->settings->sandbox.log_kb * 1000);
    start_clock(session);
    if (send_next_inputs(session) && wait_for_end(session, NULL) &&
        (script->ending == SCRIPT_SUCCEEDED ? script->report != NULL : script->ending != SCRIPT_FAILED))
        return g_steal_pointer(&session);
    g_clear_pointer(&script->report, json_decref);
    script->ending = SCRIPT_PENDING;
    script->wait_status = 0;
    return NULL;
}

static Session *run_in_new_jail(Script *script, int server, int cancel, const Settings *settings,
                                GError **error)
{
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){.script = script,
                         .settings = settings,
                         .cancel = cancel,
                         .lease = -1,
                         .leased = {-1, -1},
                         .jail = {-1, -1, -1},
                         .log = script_log_new((size_t)settings->sandbox.log_kb * 1000)};
    if (!take_lease(session, server, error) || !send_order(session, error))
        return NULL;
    session->deadline = g_get_monotonic_time() + (gint64)STARTUP_SECONDS * G_USEC_PER_SEC;
    return wait_for_end(session, error) ? g_steal_pointer(&session) : NULL;
}

gboolean script_run(Script *script, int server, int cancel, const Settings *settings, GError **error)
{
    if (poll(&(struct pollfd){.fd = cancel, .events = POLLIN}, 1, 0) == 1) {
        script->ending = SCRIPT_CANCELLED;
        return TRUE;
    }
    g_autoptr(Session) session = run_in_kept_jail(script, cancel);
    if (!session && !(session = run_in_new_jail(script, server, cancel, settings, error)))
        return FALSE;
    if (script->ending == SCRIPT_CANCELLED)
        return TRUE;
    /* If the runtime was upgraded meanwhile, the script may have failed on a mix of old and new files. */
    if (script->ending == SCRIPT_FAILED && runtime_changed(session->stamps)) {
        script->ending = SCRIPT_PENDING;
        script->wait_status = 0;
        g_clear_pointer(&script->report, json_decref);
        return server_failed(error, "had its runtime changed while a script ran");
    }
    script->seconds = (double)(g_get_monotonic_time() - session->started) / G_USEC_PER_SEC;
    script_log_finish(session->log, session->leased[LEASE_LOG], script->log);
    script->printed = script_log_total(session->log);
    read_opened_inputs(script, session->jail[JAIL_OPENINGS]);
    if (!script->collect(script, session->jail[JAIL_OUTPUTS], session->jail[JAIL_CWD]))
        eventfd_write(cancel, 1);
    if (script->kept && json_flag(script->report, "stays"))
        *script->kept = g_steal_pointer(&session);
    return TRUE;
}
