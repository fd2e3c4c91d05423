FUZZ_SOURCES_copy = stages/fetch/alter.c stages/fetch/copy.c stages/fetch/grouping.c stages/fetch/meaning.c \
	stages/fetch/profile.c stages/fetch/scalar.c
EXTRA_DIST += tests/fuzz/copy.c tests/fuzz/copy.dict
