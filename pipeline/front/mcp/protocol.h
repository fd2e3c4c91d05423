/* The messages of the Model Context Protocol, which are JSON-RPC 2.0. The server supports the older
 * revisions, in which a session opens with `initialize`, and the stateless one, in which each request names
 * its revision. It keeps no session state for either. */
#pragma once

#include "service/operations/operation.h"

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_UNSUPPORTED_VERSION = -32022,
};

typedef struct {
    const char *spool_dir;
    json_t *description; /* from tools_describe() */
} McpServer;

/* A message from the client, or a batch of them, until it is answered. */
typedef struct {
    json_t *json;
    gint cancelled; /* atomic */
    void (*notify)(const json_t *notification, gpointer data);
    gpointer data;
} Message;

/* Whether answering the message reads or writes the spool, which decides the thread that answers it.
 * NEEDS_NO_SPOOL means that it can be answered at once. */
Effect protocol_effect(const json_t *message);

/* Whether `message` is the notification that cancels `request`. */
gboolean protocol_cancels(const json_t *message, const json_t *request);

/* The response; NULL when none is due. */
json_t *protocol_answer(const McpServer *server, Message *message);

/* An error response. `id` may be NULL. */
json_t *protocol_error(json_t *id, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);
