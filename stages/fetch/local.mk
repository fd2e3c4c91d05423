pkglibexec_PROGRAMS += assay-fetch
assay_fetch_SOURCES = \
	stages/fetch/alter.c stages/fetch/alter.h \
	stages/fetch/failure.c stages/fetch/failure.h \
	stages/fetch/fetcher.c stages/fetch/fetcher.h \
	stages/fetch/findings.c stages/fetch/findings.h \
	stages/fetch/grouping.c stages/fetch/grouping.h \
	stages/fetch/guards.c stages/fetch/guards.h \
	stages/fetch/hash.h \
	stages/fetch/helpers.c stages/fetch/helpers.h \
	stages/fetch/input.c stages/fetch/input.h \
	stages/fetch/main.c \
	stages/fetch/mapping.c stages/fetch/mapping.h \
	stages/fetch/meaning.c stages/fetch/meaning.h \
	stages/fetch/profile.c stages/fetch/profile.h \
	stages/fetch/query.c stages/fetch/query.h
nobase_dist_pkgdata_DATA += stages/fetch/session_bound.sql
