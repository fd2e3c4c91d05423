pkglibexec_PROGRAMS += assay-fit
assay_fit_SOURCES = \
	stages/fit/comparison.c stages/fit/comparison.h \
	stages/fit/behind.c stages/fit/behind.h \
	stages/fit/databases.c stages/fit/databases.h \
	stages/fit/draw.c stages/fit/draw.h \
	stages/fit/elsewhere.c stages/fit/elsewhere.h \
	stages/fit/features.c stages/fit/features.h \
	stages/fit/fit.c stages/fit/fit.h \
	stages/fit/joins.c stages/fit/joins.h \
	stages/fit/load.c stages/fit/load.h \
	stages/fit/main.c \
	stages/fit/order.c stages/fit/order.h \
	stages/fit/rare.c stages/fit/rare.h \
	stages/fit/sample.c stages/fit/sample.h \
	stages/fit/queries.c stages/fit/queries.h \
	stages/fit/settle.c stages/fit/settle.h \
	stages/fit/tables.c stages/fit/tables.h \
	stages/fit/texts.c stages/fit/texts.h \
	stages/fit/thinning.c stages/fit/thinning.h \
	stages/fit/trials.c stages/fit/trials.h \
	stages/fit/uncut.c stages/fit/uncut.h
nobase_dist_pkgdata_DATA += stages/fit/behind.sql \
	stages/fit/foreign_children.sql stages/fit/foreign_keys.sql stages/fit/rare.sql stages/fit/usual.sql
