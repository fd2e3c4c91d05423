#include "front/mcp/transport.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"

enum {
    READS_AT_ONCE = 4
};

typedef struct {
    const McpServer *server;
    int out;
    GThreadPool *reads, *writes;
    GMutex lock;        /* guards `out` and `pending` */
    GPtrArray *pending; /* of Message: the tool calls that have no answer yet */
} Transport;

static void send_line(Transport *transport, const char *line)
{
    g_mutex_lock(&transport->lock);
    if (!fd_write_all(transport->out, line, strlen(line)) || !fd_write_all(transport->out, "\n", 1))
        die(OUTCOME_RETRY, "cannot write to standard output: %s", g_strerror(errno));
    g_mutex_unlock(&transport->lock);
}

static void send_json(const json_t *json, gpointer transport)
{
    g_autofree char *line = json_line(json);
    send_line(transport, line);
}

static void answer(gpointer item, gpointer data)
{
    Transport *transport = data;
    g_autofree Message *message = item;
    json_auto_t *response =
        g_atomic_int_get(&message->cancelled) ? NULL : protocol_answer(transport->server, message);
    g_mutex_lock(&transport->lock);
    g_ptr_array_remove(transport->pending, message);
    g_mutex_unlock(&transport->lock);
    if (response && !g_atomic_int_get(&message->cancelled))
        send_json(response, transport);
    json_decref(message->json);
}

/* Finds the top-level "id" in a line that could not be parsed, and returns it as it was written, or "null".
 * An error needs the id, or the client would wait for ever. This matters even for correct clients, since
 * jansson refuses some valid JSON, such as the number 2^64 or half a surrogate pair. */
static char *find_id(const char *line)
{
    g_autoptr(GRegex) id =
        g_regex_new("\"id\"\\s*:\\s*(-?(?:0|[1-9]\\d*+)(?:\\.\\d+)?(?:[eE][-+]?\\d+)?|"
                    "\"(?:[^\"\\\\\\x00-\\x1f]|\\\\[\"\\\\/bfnrt]|\\\\u[[:xdigit:]]{4})*+\")\\s*[,}]",
                    G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    size_t size = strlen(line);
    int depth = 0;
    gboolean in_string = FALSE;
    for (size_t i = 0; i < size; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!in_string && depth == 1 && line[i] == '"' &&
            g_regex_match_full(id, line + i, (gssize)(size - i), 0, 0, &match, NULL)) {
            g_autofree char *found = g_match_info_fetch(match, 1);
            return g_utf8_make_valid(found, -1);
        }
        if (line[i] == '"')
            in_string = !in_string;
        else if (in_string)
            i += line[i] == '\\';
        else
            depth += (line[i] == '{' || line[i] == '[') - (line[i] == '}' || line[i] == ']');
    }
    return g_strdup("null");
}

/* Sends `response`, an error that has no id yet, with the id that is found in `line`. Takes ownership of
 * `response`. */
static void refuse_line(Transport *transport, const char *line, json_t *response)
{
    json_auto_t *owned = response;
    g_autofree char *id = find_id(line), *error = json_line(json_object_get(owned, "error"));
    g_autofree char *text = g_strdup_printf("{\"jsonrpc\":\"2.0\",\"id\":%s,\"error\":%s}", id, error);
    send_line(transport, text);
}

/* Reads a line. Of a line that is too long it keeps `max_bytes` + 1 bytes, so that the caller can tell.
 * Returns FALSE at the end of the input. */
static gboolean read_line(GString *line, size_t max_bytes)
{
    g_string_truncate(line, 0);
    int byte;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n')
        if (line->len <= max_bytes)
            g_string_append_c(line, (char)byte);
    return byte != EOF || line->len > 0;
}

static void take_line(Transport *transport, const char *line)
{
    json_error_t problem;
    json_t *json = json_loads(line, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (!json) {
        refuse_line(transport, line,
                    protocol_error(NULL, RPC_PARSE_ERROR, "Parse error at column %d: %s", problem.column,
                                   problem.text));
        return;
    }
    Message *message = g_new(Message, 1);
    *message = (Message){.json = json, .notify = send_json, .data = transport};
    g_mutex_lock(&transport->lock);
    for (guint i = 0; i < transport->pending->len; i++) {
        Message *earlier = transport->pending->pdata[i];
        if (protocol_cancels(json, earlier->json))
            g_atomic_int_set(&earlier->cancelled, TRUE);
    }
    g_ptr_array_add(transport->pending, message);
    g_mutex_unlock(&transport->lock);
    Effect effect = protocol_effect(json);
    if (effect == NEEDS_NO_SPOOL)
        answer(message, transport);
    else
        g_thread_pool_push(effect == WRITES ? transport->writes : transport->reads, message, NULL);
}

Outcome transport_serve(const McpServer *server, size_t max_bytes)
{
    /* Keep the real standard output for the protocol, and send descriptor 1 to standard error. Nothing that
     * we or a child print can then corrupt the stream. */
    g_auto(Fd) out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (out < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return complain(OUTCOME_USAGE, "cannot use standard output: %s", g_strerror(errno));

    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    Transport transport = {.server = server, .out = out, .pending = pending};
    transport.reads = g_thread_pool_new(answer, &transport, READS_AT_ONCE, TRUE, NULL);
    transport.writes = g_thread_pool_new(answer, &transport, 1, TRUE, NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    while (read_line(line, max_bytes)) {
        if (line->len > max_bytes)
            refuse_line(
                &transport, line->str,
                protocol_error(NULL, RPC_INVALID_REQUEST, "A message may hold at most %zu bytes", max_bytes));
        else if (*g_strchug(line->str))
            take_line(&transport, text_without_bom(line->str));
    }
    g_thread_pool_free(transport.reads, FALSE, TRUE);
    g_thread_pool_free(transport.writes, FALSE, TRUE);
    return OUTCOME_OK;
}
