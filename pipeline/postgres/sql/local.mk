libassay_a_SOURCES += \
	pipeline/postgres/sql/columns.c pipeline/postgres/sql/columns.h \
	pipeline/postgres/sql/continuations.c \
	pipeline/postgres/sql/cuts.c pipeline/postgres/sql/cuts.h \
	pipeline/postgres/sql/functions.c \
	pipeline/postgres/sql/keys.c pipeline/postgres/sql/keys.h \
	pipeline/postgres/sql/names.c pipeline/postgres/sql/names.h \
	pipeline/postgres/sql/placeholders.c pipeline/postgres/sql/placeholders.h \
	pipeline/postgres/sql/places.c \
	pipeline/postgres/sql/query.c pipeline/postgres/sql/query.h \
	pipeline/postgres/sql/reading.h \
	pipeline/postgres/sql/swap.c pipeline/postgres/sql/swap.h \
	pipeline/postgres/sql/syntax.c \
	pipeline/postgres/sql/tokens.c pipeline/postgres/sql/tokens.h \
	pipeline/postgres/sql/walk.c
