libassay_a_SOURCES += \
	pipeline/sql/columns.c pipeline/sql/columns.h \
	pipeline/sql/cuts.c pipeline/sql/cuts.h \
	pipeline/sql/functions.c \
	pipeline/sql/keys.c pipeline/sql/keys.h \
	pipeline/sql/names.c pipeline/sql/names.h \
	pipeline/sql/places.c \
	pipeline/sql/query.c pipeline/sql/query.h \
	pipeline/sql/reading.h \
	pipeline/sql/swap.c pipeline/sql/swap.h \
	pipeline/sql/syntax.c \
	pipeline/sql/tokens.c pipeline/sql/tokens.h \
	pipeline/sql/walk.c
