#include "front/web/http.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <string.h>
#include <sys/socket.h>

#include "core/base/file.h"
#include "core/base/outcome.h"

enum {
    MAX_FORM_BYTES = 64 * 1024,
    MAX_CONNECTIONS = 256,
    IDLE_SECONDS = 60,
};

struct HttpServer {
    struct MHD_Daemon *daemon;
    int port;
    HttpHandler handler;
    gpointer data;
};

const char *http_header(const Exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

typedef struct {
    GString *text;
    const char *skipped;
} Address;

static enum MHD_Result append_field(void *data, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    Address *address = data;
    if (g_str_equal(name, address->skipped))
        return MHD_YES;
    g_string_append(address->text, strchr(address->text->str, '?') ? "&" : "?");
    g_string_append(g_string_append_uri_escaped(address->text, name, NULL, FALSE), "=");
    g_string_append_uri_escaped(address->text, value ? value : "", NULL, FALSE);
    return MHD_YES;
}

char *http_address_without(const Exchange *exchange, const char *field)
{
    Address address = {g_string_append_uri_escaped(g_string_new(NULL), exchange->path, "/", FALSE), field};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, append_field, &address);
    return g_string_free(address.text, FALSE);
}

const char *http_field(const Exchange *exchange, const char *name)
{
    const char *value = exchange->fields ? g_hash_table_lookup(exchange->fields, name) : NULL;
    if (!value)
        value = MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
    return value && *value ? value : NULL;
}

void http_set_header(Exchange *exchange, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_insert(exchange->headers, (char *)name, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void http_respond(Exchange *exchange, const char *content_type, GString *body)
{
    http_set_header(exchange, "Content-Type", "%s; charset=utf-8", content_type);
    g_string_free(exchange->body, TRUE);
    exchange->body = body;
}

void http_redirect(Exchange *exchange, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_insert(exchange->headers, "Location", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exchange->status = HTTP_SEE_OTHER;
}

static Exchange *exchange_new(const HttpServer *server, struct MHD_Connection *connection, const char *method,
                              const char *path)
{
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){.method = g_str_equal(method, "HEAD") ? "GET" : method,
                           .path = path,
                           .port = server->port,
                           .status = HTTP_OK,
                           .connection = connection,
                           .form = g_string_new(NULL),
                           .body = g_string_new(NULL),
                           .headers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return exchange;
}

static void on_completed(G_GNUC_UNUSED void *server, G_GNUC_UNUSED struct MHD_Connection *connection,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode cause)
{
    g_autofree Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    g_string_free(exchange->form, TRUE);
    g_string_free(exchange->body, TRUE);
    g_clear_pointer(&exchange->fields, g_hash_table_unref);
    g_hash_table_unref(exchange->headers);
}

static void add_header(gpointer name, gpointer value, gpointer response)
{
    MHD_add_response_header(response, name, value);
}

static enum MHD_Result answer(const HttpServer *server, Exchange *exchange)
{
    exchange->fields = g_uri_parse_params(exchange->form->str, (gssize)exchange->form->len, "&",
                                          G_URI_PARAMS_WWW_FORM, NULL);
    if (!exchange->fields)
        exchange->bad_form = TRUE;
    server->handler(exchange, server->data);

    struct MHD_Response *response =
        MHD_create_response_from_buffer(exchange->body->len, exchange->body->str, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    g_hash_table_foreach(exchange->headers, add_header, response);
    enum MHD_Result result = MHD_queue_response(exchange->connection, exchange->status, response);
    MHD_destroy_response(response);
    return result;
}

/* Called with the headers, then with each piece of the body, then once more. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version, const char *piece,
                                  size_t *piece_size, void **state)
{
    Exchange *exchange = *state;
    if (!exchange) {
        *state = exchange_new(server, connection, method, path);
        return MHD_YES;
    }
    if (*piece_size == 0)
        return answer(server, exchange);
    if (exchange->form->len + *piece_size > MAX_FORM_BYTES)
        exchange->bad_form = TRUE;
    else
        g_string_append_len(exchange->form, piece, (gssize)*piece_size);
    *piece_size = 0;
    return MHD_YES;
}

/* We open the socket ourselves, because libmicrohttpd would not tell us why it failed. Sets `port` to the one
 * that was bound. */
static Fd listen_on_loopback(int *port, GError **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    g_auto(Fd) listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY,
                    "cannot listen on 127.0.0.1:%d: %s. Choose another --port, or 0 for any free one", *port,
                    g_strerror(errno));
        return -1;
    }
    *port = ntohs(address.sin_port);
    return g_steal_fd(&listener);
}

HttpServer *http_start(int port, HttpHandler handler, gpointer data, GError **error)
{
    Fd listener = listen_on_loopback(&port, error);
    if (listener < 0)
        return NULL;
    g_autofree HttpServer *server = g_new(HttpServer, 1);
    *server = (HttpServer){.port = port, .handler = handler, .data = data};
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL, on_request,
        server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (server->daemon)
        return g_steal_pointer(&server);
    g_set_error(error, ASSAY_ERROR, OUTCOME_RETRY, "cannot start the web server");
    return NULL;
}

int http_port(const HttpServer *server)
{
    return server->port;
}

void http_stop(HttpServer *server)
{
    MHD_stop_daemon(server->daemon);
    g_free(server);
}
