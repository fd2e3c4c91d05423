assay_SOURCES += \
	pipeline/client/client.c pipeline/client/client.h \
	pipeline/client/folder.c pipeline/client/folder.h \
	pipeline/client/reply.c \
	pipeline/client/search.c pipeline/client/search.h
