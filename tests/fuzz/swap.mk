FUZZ_SOURCES_swap = pipeline/sql/columns.c pipeline/sql/cuts.c pipeline/sql/functions.c pipeline/sql/names.c \
	pipeline/sql/places.c pipeline/sql/query.c pipeline/sql/swap.c pipeline/sql/syntax.c pipeline/sql/tokens.c \
	pipeline/sql/keys.c pipeline/sql/walk.c
