/* The protocol's stdio transport: a message on each line. */
#pragma once

#include "core/base/outcome.h"
#include "front/mcp/protocol.h"

/* Serves until standard input ends and every call has its answer. Tools that write are called one at a time,
 * in the order asked, and those that read are answered meanwhile. A line over `max_bytes` is refused without
 * being kept. */
Outcome transport_serve(const McpServer *server, size_t max_bytes);
