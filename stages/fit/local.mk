pkglibexec_PROGRAMS += assay-fit
assay_fit_SOURCES = \
	stages/fit/fit.c stages/fit/fit.h \
	stages/fit/main.c \
	stages/fit/measure.c stages/fit/measure.h \
	stages/fit/size.c stages/fit/size.h \
	stages/fit/tables.c stages/fit/tables.h
