assay_SOURCES += \
	pipeline/front/mcp/paging.c pipeline/front/mcp/paging.h \
	pipeline/front/mcp/protocol.c pipeline/front/mcp/protocol.h \
	pipeline/front/mcp/tools.c pipeline/front/mcp/tools.h \
	pipeline/front/mcp/transport.c pipeline/front/mcp/transport.h

nobase_dist_pkgdata_DATA += pipeline/front/mcp/instructions.md
