pkglibexec_PROGRAMS += assay-fit
assay_fit_SOURCES = \
	stages/fit/draw.c stages/fit/draw.h \
	stages/fit/features.c stages/fit/features.h \
	stages/fit/fit.c stages/fit/fit.h \
	stages/fit/main.c \
	stages/fit/measure.c stages/fit/measure.h \
	stages/fit/order.c stages/fit/order.h \
	stages/fit/rare.c stages/fit/rare.h \
	stages/fit/sample.c stages/fit/sample.h \
	stages/fit/size.c stages/fit/size.h \
	stages/fit/tables.c stages/fit/tables.h \
	stages/fit/thinning.c stages/fit/thinning.h \
	stages/fit/trials.c stages/fit/trials.h \
	stages/fit/truncation.c stages/fit/truncation.h
nobase_dist_pkgdata_DATA += stages/fit/rare.sql stages/fit/usual.sql
