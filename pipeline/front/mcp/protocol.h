/* The Model Context Protocol's messages, which are JSON-RPC 2.0. Both of its eras are spoken: the one that
 * opens with `initialize`, and the one in which each request names its version. No state is kept for either.
 */
#pragma once

#include "core/base/json.h"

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

/* Whether the answer may have to wait for a job or the database. */
gboolean protocol_is_slow(const json_t *message);

/* The response to a message or a batch of them; NULL when none is due. */
json_t *protocol_answer(const McpServer *server, const json_t *message);

/* An error response. `id` may be NULL. */
json_t *protocol_error(json_t *id, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);
