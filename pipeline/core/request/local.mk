libassay_a_SOURCES += \
	pipeline/core/request/recipe.c pipeline/core/request/recipe.h \
	pipeline/core/request/reply.c pipeline/core/request/reply.h \
	pipeline/core/request/request.c pipeline/core/request/request.h \
	pipeline/core/request/tables.c pipeline/core/request/tables.h
