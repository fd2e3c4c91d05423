libassay_a_SOURCES += \
	pipeline/core/request/dataset.c pipeline/core/request/dataset.h \
	pipeline/core/request/ledger_entry.c pipeline/core/request/ledger_entry.h \
	pipeline/core/request/naming.c pipeline/core/request/naming.h \
	pipeline/core/request/parameters.c pipeline/core/request/parameters.h \
	pipeline/core/request/recipe.c pipeline/core/request/recipe.h \
	pipeline/core/request/reply.c pipeline/core/request/reply.h \
	pipeline/core/request/request.c pipeline/core/request/request.h \
	pipeline/core/request/stages.h \
	pipeline/core/request/tables.c pipeline/core/request/tables.h
