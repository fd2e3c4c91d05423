/* assay mcp: an agent's tools, over standard input and output. */
#include "front/cli/commands.h"
#include "front/mcp/tools.h"
#include "front/mcp/transport.h"

/* A message that is somewhat over [limits] request_mb is still read, so that its sender gets lint's reason.
 */
enum {
    MESSAGE_SLACK_MB = 30
};

Outcome command_mcp(Cli *cli)
{
    cli_parse(cli, NULL, CLI_PLAIN, 0, 0);
    g_autoptr(Spool) spool = cli_open_spool(cli);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) description = tools_describe(&error);
    if (!description)
        return complain_error(error);
    McpServer server = {spool->root, description};
    return transport_serve(&server, (size_t)megabytes(spool->settings->limits.request_mb + MESSAGE_SLACK_MB));
}
