/* assay mcp: an agent's tools, over standard input and output. */
#include "front/cli/commands.h"
#include "front/mcp/tools.h"
#include "front/mcp/transport.h"

/* A message that is somewhat over [limits] request_mb is still read, so that its sender gets lint's reason.
 */
enum {
    MESSAGE_SLACK_MB = 30
};

Outcome start_mcp(Call *call)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Call) asking = call_new(operation_named("status"), DOOR_MCP, call->spool_dir);
    g_autoptr(json_t) status = call_run(asking, &error);
    g_autoptr(json_t) description = status ? tools_describe(&error) : NULL;
    if (!description)
        return complain_error(error);
    McpServer server = {json_text(status, "root"), description};
    return transport_serve(&server,
                           (size_t)(json_count(status, "request_bytes") + megabytes(MESSAGE_SLACK_MB)));
}
