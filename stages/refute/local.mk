pkglibexec_PROGRAMS += assay-refute
assay_refute_SOURCES = \
	stages/refute/arena.c stages/refute/arena.h \
	stages/refute/assumptions.c stages/refute/assumptions.h \
	stages/refute/cause.c \
	stages/refute/clues.c stages/refute/clues.h \
	stages/refute/constraints.c \
	stages/refute/crosses.c \
	stages/refute/draw.c \
	stages/refute/gaps.c \
	stages/refute/groups.c \
	stages/refute/guard.c stages/refute/guard.h \
	stages/refute/hunt.c stages/refute/hunt.h \
	stages/refute/main.c \
	stages/refute/mix.c stages/refute/mix.h \
	stages/refute/mixes.c \
	stages/refute/mutation.h \
	stages/refute/mutations.c \
	stages/refute/names.c \
	stages/refute/pair.c stages/refute/pair.h \
	stages/refute/rankings.c stages/refute/rankings.h \
	stages/refute/reader.c stages/refute/reader.h \
	stages/refute/results.c stages/refute/results.h \
	stages/refute/rivals.c \
	stages/refute/sample.c \
	stages/refute/scene.c stages/refute/scene.h \
	stages/refute/scripts.c \
	stages/refute/search.c stages/refute/search.h \
	stages/refute/shrink.c stages/refute/shrink.h \
	stages/refute/subject.c stages/refute/subject.h \
	stages/refute/suspects.c stages/refute/suspects.h \
	stages/refute/thresholds.c \
	stages/refute/ties.c \
	stages/refute/times.c \
	stages/refute/values.c
nobase_dist_pkgdata_DATA += stages/refute/constraints.sql
