/* HTTP on the loopback interface: each request is handed over whole, and each connection has its own thread.
 */
#pragma once

#include <glib.h>

enum {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_FAULT = 500,
    HTTP_UNAVAILABLE = 503,
};

/* One request and its response. */
typedef struct {
    const char *method, *path; /* the path is decoded; HEAD reads as GET */
    int port;
    gboolean bad_form; /* the body is too large, or is not a form */

    unsigned status;
    struct MHD_Connection *connection;
    GString *form, *body;
    GHashTable *fields, *headers;
} Exchange;

typedef void (*HttpHandler)(Exchange *exchange, gpointer data);

typedef struct HttpServer HttpServer;

/* Port 0 is any free one. */
HttpServer *http_start(int port, HttpHandler handler, gpointer data, GError **error);
int http_port(const HttpServer *server);

/* Waits for the handlers that are at work. */
void http_stop(HttpServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpServer, http_stop)

/* Each gives NULL for what the request lacks. A field is from a posted form, else from the query; an empty
 * one counts as lacking. */
const char *http_header(const Exchange *exchange, const char *name);
const char *http_field(const Exchange *exchange, const char *name);

/* The request's path and query, less one field. */
char *http_address_without(const Exchange *exchange, const char *field);

/* `name` must be static. A later value replaces an earlier one. */
void http_set_header(Exchange *exchange, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Takes over `body`. */
void http_respond(Exchange *exchange, const char *content_type, GString *body);
void http_redirect(Exchange *exchange, const char *format, ...) G_GNUC_PRINTF(2, 3);
