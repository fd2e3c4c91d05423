assay_SOURCES += \
	pipeline/cli/mcp.c \
	pipeline/mcp/protocol.c pipeline/mcp/protocol.h \
	pipeline/mcp/tools.c pipeline/mcp/tools.h \
	pipeline/mcp/transport.c pipeline/mcp/transport.h

nobase_dist_pkgdata_DATA += \
	pipeline/mcp/tools.json
