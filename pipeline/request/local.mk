libassay_a_SOURCES += \
	pipeline/request/recipe.c pipeline/request/recipe.h \
	pipeline/request/request.c pipeline/request/request.h \
	pipeline/request/tables.c pipeline/request/tables.h
