assay_SOURCES += \
	pipeline/client/analysis.c pipeline/client/analysis.h \
	pipeline/client/client.c pipeline/client/client.h \
	pipeline/client/diff.c pipeline/client/diff.h \
	pipeline/client/folder.c pipeline/client/folder.h \
	pipeline/client/hunks.c pipeline/client/hunks.h \
	pipeline/client/log.c pipeline/client/log.h \
	pipeline/client/story.c pipeline/client/story.h \
	pipeline/client/reply.c \
	pipeline/client/search.c pipeline/client/search.h
