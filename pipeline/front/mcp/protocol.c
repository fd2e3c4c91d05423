#include "front/mcp/protocol.h"

#include "core/base/install.h"
#include "front/mcp/tools.h"

#define META_VERSION "io.modelcontextprotocol/protocolVersion"
#define META_SERVER "io.modelcontextprotocol/serverInfo"
#define STATELESS_VERSION "2026-07-28"

/* Newest first. */
static const char *const HANDSHAKE_VERSIONS[] = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05",
                                                 NULL};

json_t *protocol_error(json_t *id, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code", code, "message",
                     json_from_text(message));
}

static json_t *success(json_t *id, json_t *result)
{
    return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
}

static json_t *server_info(void)
{
    return json_pack("{ss ss ss}", "name", "assay", "title", "Assay", "version", install_version());
}

static json_t *supported_versions(void)
{
    json_t *versions = json_pack("[s]", STATELESS_VERSION);
    for (const char *const *version = HANDSHAKE_VERSIONS; *version; version++)
        json_array_append_new(versions, json_string(*version));
    return versions;
}

static json_t *introduction(const McpServer *server)
{
    return json_pack("{s{s{}} sO}", "capabilities", "tools", "instructions",
                     json_object_get(server->description, "instructions"));
}

static json_t *initialize(const McpServer *server, const json_t *params)
{
    const char *wanted = json_text_or(params, "protocolVersion", "");
    json_t *result = introduction(server);
    json_put_text(result, "protocolVersion",
                  g_strv_contains(HANDSHAKE_VERSIONS, wanted) ? wanted : HANDSHAKE_VERSIONS[0]);
    json_object_set_new(result, "serverInfo", server_info());
    return result;
}

/* The stateless revision requires these hints in a listing, and the older ones ignore them. */
static json_t *with_cache_hints(json_t *result)
{
    json_object_update_new(result, json_pack("{ss si}", "cacheScope", "private", "ttlMs", 0));
    return result;
}

static json_t *discover(const McpServer *server)
{
    json_t *result = introduction(server);
    json_object_set_new(result, "supportedVersions", supported_versions());
    return with_cache_hints(result);
}

typedef struct {
    Message *message;
    json_t *token;
    gint64 sent;
} Progress;

static void send_progress(Call *call, const char *text)
{
    Progress *progress = call->data;
    if (!progress->token || g_atomic_int_get(call->cancelled))
        return;
    json_auto_t *notification =
        json_pack("{ss ss s{sO sI so}}", "jsonrpc", "2.0", "method", "notifications/progress", "params",
                  "progressToken", progress->token, "progress", (json_int_t)++progress->sent, "message",
                  json_from_text(text));
    progress->message->notify(notification, progress->message->data);
}

static json_t *call_tool(const McpServer *server, Message *message, json_t *id, const json_t *params)
{
    const char *name = json_text(params, "name");
    json_t *given = json_object_get(params, "arguments");
    if (!name || (given && !json_is_null(given) && !json_is_object(given)))
        return protocol_error(id, RPC_INVALID_PARAMS,
                              "tools/call takes a `name` and an object of `arguments`");
    g_autoptr(json_t) arguments = json_is_object(given) ? json_incref(given) : json_object();
    if (!tools_find(name))
        return protocol_error(id, RPC_INVALID_PARAMS, "Unknown tool: %s", name);
    Progress progress = {message, json_object_get(json_object_get(params, "_meta"), "progressToken"), 0};
    g_autoptr(Call) call = call_new(tools_find(name), DOOR_MCP, server->spool_dir);
    call->on_progress = send_progress;
    call->data = &progress;
    call->cancelled = &message->cancelled;
    return success(id, tools_call(call, arguments));
}

static json_t *dispatch(const McpServer *server, Message *message, json_t *id, const char *method,
                        const json_t *params)
{
    if (g_str_equal(method, "initialize"))
        return success(id, initialize(server, params));
    if (g_str_equal(method, "server/discover"))
        return success(id, discover(server));
    if (g_str_equal(method, "ping"))
        return success(id, json_object());
    if (g_str_equal(method, "tools/list"))
        return success(
            id, with_cache_hints(json_pack("{sO}", "tools", json_object_get(server->description, "tools"))));
    if (g_str_equal(method, "tools/call"))
        return call_tool(server, message, id, params);
    return protocol_error(id, RPC_NO_SUCH_METHOD, "Method not found: %s", method);
}

static json_t *answer_request(const McpServer *server, Message *message, json_t *id, const char *method,
                              const json_t *params)
{
    const char *version = json_text(json_object_get(params, "_meta"), META_VERSION);
    gboolean stateless = g_strcmp0(version, STATELESS_VERSION) == 0;
    if (version && !stateless && !g_strv_contains(HANDSHAKE_VERSIONS, version)) {
        json_t *refusal = protocol_error(id, RPC_UNSUPPORTED_VERSION, "Unsupported protocol version");
        json_object_set_new(json_object_get(refusal, "error"), "data",
                            json_pack("{so ss}", "supported", supported_versions(), "requested", version));
        return refusal;
    }
    json_t *response = dispatch(server, message, id, method, params);
    json_t *result = json_object_get(response, "result");
    if (result && stateless)
        json_object_update_new(
            result, json_pack("{ss s{so}}", "resultType", "complete", "_meta", META_SERVER, server_info()));
    return response;
}

static json_t *answer_one(const McpServer *server, Message *message, const json_t *json)
{
    json_t *id = json_object_get(json, "id");
    const char *method = json_text(json, "method");
    gboolean good_id = json_is_string(id) || json_is_number(id);
    if (!method && (json_object_get(json, "result") || json_object_get(json, "error")))
        return NULL;
    if (!method || g_strcmp0(json_text(json, "jsonrpc"), "2.0") != 0 || (id && !good_id))
        return protocol_error(good_id ? id : NULL, RPC_INVALID_REQUEST, "This is not a JSON-RPC 2.0 request");
    /* A notification has no id, and gets no answer. */
    return id ? answer_request(server, message, id, method, json_object_get(json, "params")) : NULL;
}

Effect protocol_effect(const json_t *message)
{
    gboolean is_call = g_strcmp0(json_text(message, "method"), "tools/call") == 0;
    const Operation *tool =
        is_call ? tools_find(json_text(json_object_get(message, "params"), "name")) : NULL;
    return json_is_array(message) ? WRITES : tool && !tool->overtakes ? tool->effect : NEEDS_NO_SPOOL;
}

gboolean protocol_cancels(const json_t *message, const json_t *request)
{
    return g_strcmp0(json_text(message, "method"), "notifications/cancelled") == 0 &&
           json_equal(json_object_get(json_object_get(message, "params"), "requestId"),
                      json_object_get(request, "id"));
}

json_t *protocol_answer(const McpServer *server, Message *message)
{
    if (json_array_size(message->json) == 0)
        return answer_one(server, message, message->json);
    g_autoptr(json_t) responses = json_array();
    for (size_t i = 0; i < json_array_size(message->json); i++)
        json_array_append_new(responses, answer_one(server, message, json_array_get(message->json, i)));
    return json_array_size(responses) ? g_steal_pointer(&responses) : NULL;
}
