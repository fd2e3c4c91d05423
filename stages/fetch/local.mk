pkglibexec_PROGRAMS += assay-fetch
assay_fetch_SOURCES = \
	stages/fetch/alter.c stages/fetch/alter.h \
	stages/fetch/arrow_schema.c stages/fetch/arrow_schema.h \
	stages/fetch/bytes.h \
	stages/fetch/column.h \
	stages/fetch/copy.c stages/fetch/copy.h \
	stages/fetch/fetcher.c stages/fetch/fetcher.h \
	stages/fetch/findings.c stages/fetch/findings.h \
	stages/fetch/grouping.c stages/fetch/grouping.h \
	stages/fetch/hash.h \
	stages/fetch/helpers.c stages/fetch/helpers.h \
	stages/fetch/input.c stages/fetch/input.h \
	stages/fetch/main.c \
	stages/fetch/meaning.c stages/fetch/meaning.h \
	stages/fetch/parquet.c stages/fetch/parquet.h \
	stages/fetch/parquet_meta.c stages/fetch/parquet_meta.h \
	stages/fetch/profile.c stages/fetch/profile.h \
	stages/fetch/query.c stages/fetch/query.h \
	stages/fetch/scalar.c stages/fetch/scalar.h \
	stages/fetch/shape.c stages/fetch/shape.h \
	stages/fetch/thrift.c stages/fetch/thrift.h \
	stages/fetch/verdict.c stages/fetch/verdict.h
libassay_a_SOURCES += \
	pipeline/core/job/fetched.c pipeline/core/job/fetched.h \
	pipeline/core/job/gain.c pipeline/core/job/gain.h \
	pipeline/core/job/passes.c pipeline/core/job/passes.h
nobase_dist_pkgdata_DATA += stages/fetch/session_bound.sql stages/fetch/type.sql
