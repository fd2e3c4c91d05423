assay_SOURCES += \
	pipeline/service/client/analysis.c pipeline/service/client/analysis.h \
	pipeline/service/client/client.c pipeline/service/client/client.h \
	pipeline/service/client/diff.c pipeline/service/client/diff.h \
	pipeline/service/client/folder.c pipeline/service/client/folder.h \
	pipeline/service/client/hunks.c pipeline/service/client/hunks.h \
	pipeline/service/client/log.c pipeline/service/client/log.h \
	pipeline/service/client/story.c pipeline/service/client/story.h \
	pipeline/service/client/reply.c \
	pipeline/service/client/search.c pipeline/service/client/search.h
