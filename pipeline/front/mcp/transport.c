#include "front/mcp/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"

typedef struct {
    const McpServer *server;
    int out;
    GMutex writing;
} Transport;

/* Takes over `response`, which may be NULL. */
static void send_response(Transport *transport, json_t *response)
{
    g_autoptr(json_t) owned = response;
    if (!owned)
        return;
    g_autofree char *line = json_line(owned);
    g_mutex_lock(&transport->writing);
    if (!fd_write_all(transport->out, line, strlen(line)) || !fd_write_all(transport->out, "\n", 1))
        die(OUTCOME_RETRY, "cannot write to standard output: %s", g_strerror(errno));
    g_mutex_unlock(&transport->writing);
}

static void answer(gpointer message, gpointer data)
{
    Transport *transport = data;
    send_response(transport, protocol_answer(transport->server, message));
    json_decref(message);
}

/* Keeps up to one byte more than `max_bytes`. Returns FALSE at the end of the input. */
static gboolean read_line(GString *line, size_t max_bytes)
{
    g_string_truncate(line, 0);
    int byte;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n')
        if (line->len <= max_bytes)
            g_string_append_c(line, (char)byte);
    return byte != EOF || line->len > 0;
}

static void take_line(Transport *transport, GThreadPool *caller, const char *line)
{
    json_error_t problem;
    json_t *message = json_loads(line, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (!message)
        send_response(transport, protocol_error(NULL, RPC_PARSE_ERROR, "Parse error at column %d: %s",
                                                problem.column, problem.text));
    else if (protocol_is_slow(message))
        g_thread_pool_push(caller, message, NULL);
    else
        answer(message, transport);
}

Outcome transport_serve(const McpServer *server, size_t max_bytes)
{
    /* Whatever else is printed, by us or by a child, must stay out of the protocol's stream. */
    g_auto(Fd) out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (out < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return complain(OUTCOME_USAGE, "cannot use standard output: %s", g_strerror(errno));

    Transport transport = {.server = server, .out = out};
    GThreadPool *caller = g_thread_pool_new(answer, &transport, 1, TRUE, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    while (read_line(line, max_bytes)) {
        if (line->len > max_bytes)
            send_response(&transport, protocol_error(NULL, RPC_INVALID_REQUEST,
                                                     "A message may hold at most %zu bytes", max_bytes));
        else if (*g_strchug(line->str))
            take_line(&transport, caller, text_without_bom(line->str));
    }
    g_thread_pool_free(caller, FALSE, TRUE);
    return OUTCOME_OK;
}
